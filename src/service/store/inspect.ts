// A page's raw content: what its scripts added, and a copy that is safe to show.

import { usageError } from '../../core/errors.ts';
import type { Link, PageRecord } from '../../core/record.ts';
import type { RawContent } from '../../core/visit.ts';
import { isWebPage } from '../../export/kinds.ts';
import { embeddedLook } from '../../export/still/embedded.ts';
import { stillPage } from '../../export/still/page.ts';
import { extractRawContent } from '../../extract/raw-content.ts';
import { additionTo } from '../../extract/states.ts';
import type { Parent } from '../../extract/tree.ts';
import type { PageRepository } from '../../store/store.ts';
import { treeOf } from './page-tree.ts';

/** These pages are parsed on the main thread. */
const MAX_MARKUP_MB = 5;

/** In place of the style sheets, where they were not kept. A layer gives way to any style of the page's own. */
const PLAIN_STYLE = `<style>@layer {
  body { margin: 1rem 1.25rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word }
  a { color: #1c4f9c; text-decoration: none }
  img, svg, video { max-width: 100% }
  svg:not([height]) { max-height: 2em }
  pre { overflow: auto }
}</style>`;

export interface ScriptAdditions {
  /** Characters of text in the page as it was served, and after its scripts. */
  served: number;
  rendered: number;
  /** The lines that the served page lacks. */
  text: string;
  links: Link[];
  /** The URLs of the JSON that was kept with it. */
  data: string[];
}

function checkMarkup(record: PageRecord, { body, rendered = '' }: RawContent): void {
  if (!isWebPage(record)) throw usageError(`that is not a web page, but ${record.contentType}`, { code: 'no-markup' });
  if (Math.max(body.length, rendered.length) > MAX_MARKUP_MB * 1e6) {
    throw usageError(`the page has over ${MAX_MARKUP_MB} MB of markup, which is too much to show`, {
      code: 'no-markup',
    });
  }
}

export function scriptAdditions(record: PageRecord, copy: RawContent): ScriptAdditions {
  checkMarkup(record, copy);
  const { url, headers, fullText } = record;
  const served =
    copy.rendered === undefined ? fullText : extractRawContent({ url, headers, body: copy.body, types: [] }).fullText;
  return {
    served: served.length,
    rendered: fullText.length,
    text: additionTo(served, fullText).text,
    links: record.links.filter(({ via }) => via !== 'html'),
    data: copy.artefacts?.data.map((each) => each.url) ?? [],
  };
}

/** The console shows no frames. */
function emptyFrames(parent: Parent): void {
  for (const node of parent.childNodes) {
    if (!('attrs' in node)) continue;
    node.attrs = node.attrs.filter(({ name }) => name !== 'srcdoc');
    emptyFrames('content' in node ? node.content : node);
  }
}

/** With no script and no URL, so that it reaches nothing even where a link is followed. */
export async function inertCopy(
  record: PageRecord,
  copy: RawContent,
  archive: Pick<PageRepository, 'resourcesOf' | 'bodyOf'>,
): Promise<string> {
  checkMarkup(record, copy);
  const tree = treeOf(record, copy);
  emptyFrames(tree.root);
  const resources = await archive.resourcesOf(record.id);
  if (resources) return stillPage(tree, () => '#', await embeddedLook(resources, archive.bodyOf));
  return stillPage(tree, () => '#').replace('<meta charset="utf-8">', (first) => first + PLAIN_STYLE);
}
