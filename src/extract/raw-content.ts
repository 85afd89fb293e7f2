// All of extraction from a web page, as one function of what a store keeps and of the user's rules.
import { decodeHtml } from '../base/encoding/index.ts';
import type { HeaderMap } from '../core/fetch.ts';
import type { ResourceType } from '../core/resource-type.ts';
import type { ContentRules } from '../core/source.ts';
import type { RawContent } from '../core/visit.ts';
import { jsonInScript, looseJson } from './embedded-json.ts';
import { followedUrls } from './fields/follow.ts';
import { type FieldSources, type Findings, findFields, hasFields } from './fields/index.ts';
import { type Extracted, extractPage } from './page.ts';
import { stateViews } from './state-views.ts';
import { mergeStates } from './states.ts';
import { walk } from './tree.ts';
import { type View, viewOf } from './view.ts';

export interface RawPage extends RawContent {
  url: string;
  headers: HeaderMap;
  /** Saves decoding the body of a page that is read from what its scripts left. */
  encoding?: string;
  types: ResourceType[];
  isScan?(view: View): boolean;
}

export interface ExtractedContent extends Omit<Extracted, keyof Findings>, Findings {
  encoding: string;
  /** The page once it had loaded. */
  view: View;
  /** With `--follow`, the URLs that it admits. */
  followed?: string[];
}

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

function embeddedIn(view: View | undefined): unknown[] {
  const found: unknown[][] = [];
  if (view) walk(view.root, (element) => element.tagName !== 'script' || found.push(jsonInScript(element)));
  return found.flat();
}

export function extractRawContent(raw: RawPage, rules: ContentRules = {}): ExtractedContent {
  const { headers, types, rendered, artefacts } = raw;
  const decoded = once(() => decodeHtml(raw.body, { contentType: headers['content-type'], url: raw.url }));
  const encoding = raw.encoding ?? decoded().encoding;
  const { url = raw.url, states = [], coversLoad = false, data = [] } = artefacts ?? {};
  const scripted = rendered !== undefined;
  const html = rendered ?? decoded().text;
  const source = { html, url, encoding, scripted };
  // A page may have hundreds of states, so their trees are kept only for rules that will read them.
  const hasRules = hasFields(rules) || Boolean(rules.follow?.length);
  const viewOfState =
    hasRules || states.length === 0
      ? (state: string) => viewOf({ ...source, html: state })
      : stateViews(source, [html, ...states]);
  const view = viewOfState(html);
  const served = once(() =>
    scripted ? viewOf({ html: decoded().text, url: raw.url, encoding, scripted: false }) : undefined,
  );
  const views = coversLoad && states.length > 0 ? [] : [view];
  function parse(state: string, isServed: boolean): View {
    const own = isServed ? (served() as View) : viewOfState(state);
    if (hasRules && !isServed) views.push(own);
    return own;
  }
  const merged = scripted ? mergeStates({ loaded: view, served: decoded().text, later: states, parse }) : undefined;
  const whole = merged ? viewOf(source, merged.root) : view;
  if (merged?.hasServedRows) views.push(whole);
  const { refresh: refreshHeader, 'content-language': contentLanguage } = headers;
  const page = extractPage(
    { ...source, types, refreshHeader, contentLanguage, isScan: raw.isScan?.(view) },
    rules,
    whole,
  );
  if (merged) page.links = merged.withLinks(page.links);
  const sources: FieldSources = {
    states: views,
    served,
    data: once(() => [...data.map(({ text }) => looseJson(text)), ...embeddedIn(view), ...embeddedIn(served())]),
  };
  const followed = rules.follow?.length ? followedUrls(sources, rules.follow) : undefined;
  return Object.assign(page, findFields(sources, rules), { encoding, view, followed });
}
