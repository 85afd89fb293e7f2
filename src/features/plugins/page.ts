// The `page` hook. A plug-in's code lives in the main thread, so the tree is built again there when it is first queried.

import { decodeText } from '../../base/encoding/index.ts';
import { quoted } from '../../core/errors.ts';
import type { Plugin, PluginElement, PluginPage } from '../../core/plugin.ts';
import { withoutSecretHeaders } from '../../core/secrets/mask.ts';
import { canonicalize, canonicalizeFor } from '../../core/url.ts';
import { viewOfFile } from '../../extract/file.ts';
import { MAX_LINKS } from '../../extract/links.ts';
import { attributeOf, markupOf, selectAll } from '../../extract/select.ts';
import { plainText } from '../../extract/text.ts';
import type { Element, Parent } from '../../extract/tree.ts';
import { type View, viewOf } from '../../extract/view.ts';
import type { FinalPage } from '../../pipeline/content.ts';
import type { VisitContext } from '../../pipeline/context.ts';
import { asJson } from '../../pipeline/file-content.ts';
import { packText, unpack, unpackText } from '../../store/packing.ts';
import { callHook } from './call.ts';
import { pageResult } from './results.ts';

function viewOfPage({ url: at, body, file, content: { encoding, packed } }: FinalPage): View {
  const { url } = canonicalize(at);
  if (file) return viewOfFile(url, file);
  const rendered = packed?.rendered && unpack(packed.rendered).toString();
  const html = rendered ?? decodeText(body, { fallback: encoding ?? undefined }).text;
  return viewOf({ html, url, encoding: encoding ?? 'utf-8', scripted: rendered !== undefined });
}

function queriesIn(root: () => Parent, view: () => View): Pick<PluginElement, 'query' | 'queryAll'> {
  const wrap = (element: Element): PluginElement => ({
    get text() {
      return plainText(element, view().isUnshown);
    },
    get html() {
      return markupOf(element);
    },
    attribute: (name) => attributeOf(element, name, view().resolve),
    ...queriesIn(() => element, view),
  });
  return {
    query: (selector) => selectAll(root(), selector, { nested: false }).slice(0, 1).map(wrap)[0],
    queryAll: (selector) => selectAll(root(), selector).map(wrap),
  };
}

/** Gives the plug-in that drops the page, if one does. */
export async function runPageHooks(
  plugins: Plugin[],
  read: FinalPage,
  { task, signal }: Pick<VisitContext, 'task' | 'signal'>,
): Promise<Plugin | undefined> {
  const { url } = canonicalizeFor(read.url, task);
  const { contentType, status } = read.facts;
  const headers = withoutSecretHeaders(read.facts.headers);
  const { title, packed } = read.content;
  if (!packed) return undefined;
  const stored = unpackText(packed.text);
  const { text, markdown, meta = {} } = stored;
  let built: View | undefined;
  const view = () => {
    built ??= viewOfPage(read);
    return built;
  };
  let { fields = {}, rows = [] } = stored;
  const added: string[] = [];
  function follow(target: string | URL): void {
    const resolved = URL.parse(String(target), url);
    if (!resolved) throw new Error(`${quoted(String(target))} is no address to follow`);
    if (added.length < MAX_LINKS) added.push(resolved.href);
    read.content.added = added;
  }
  for (const plugin of plugins) {
    const facts = { url, contentType, title, text, markdown, meta: structuredClone(meta), fields };
    const page: PluginPage = {
      ...facts,
      status,
      headers,
      parent: task.parent,
      rows,
      follow,
      ...queriesIn(() => view().root, view),
    };
    const check = (given: unknown) => {
      rows = page.rows.map((row) => asJson(row, 'a row'));
      return pageResult(page.fields, given);
    };
    const result = await callHook(plugin, { hook: 'page', run: () => plugin.page?.(page), check, signal });
    if (!result) return plugin;
    fields = result;
  }
  packed.text = packText({ ...stored, fields, rows });
  return undefined;
}
