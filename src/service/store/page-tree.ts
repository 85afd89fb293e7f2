import { decodeHtml } from '../../base/encoding/index.ts';
import type { PageRecord } from '../../core/record.ts';
import type { RawContent } from '../../core/visit.ts';
import type { PageTree } from '../../export/job.ts';
import { landmarksOf } from '../../extract/landmarks.ts';
import { parseMarkup } from '../../extract/parse/index.ts';
import { resolverFor } from '../../extract/resolve.ts';
import { attribute, classOf, type Element, isElement, type Parent, parentOf, walk } from '../../extract/tree.ts';

const isOpenDialog = (element: Element) =>
  element.tagName === 'dialog' ? attribute(element, 'open') !== undefined : /dialog/.test(element.tag.role ?? '');

/** What changes when a click opens something over the page, or gives it another theme. */
function frameOf(root: Parent): string {
  const { body } = landmarksOf(root);
  const outer = [body && parentOf(body), body].map((each) => each && [classOf(each), attribute(each, 'style')]);
  const layers = body?.childNodes.filter(isElement).filter(({ tagName }) => !/^(script|style|link)$/.test(tagName));
  let dialogs = 0;
  walk(root, (element) => {
    dialogs += Number(isOpenDialog(element) && !element.isHidden);
  });
  return JSON.stringify([outer, dialogs, [...new Set(layers?.map((each) => each.tagName + classOf(each)))]]);
}

/** A state is stored without its `<style>` elements, unless it is archived. */
function lendStyles(loaded: Parent, explored: Parent): void {
  const { head } = landmarksOf(explored);
  if (!head) return;
  const styles = landmarksOf(loaded).styles.map((style) => Object.assign(style, { parentNode: head }));
  head.childNodes = [...head.childNodes, ...styles];
}

/** An explored state shows more, but a page without scripts could never close what it has left open. */
function rootOf(rendered: string, artefacts: RawContent['artefacts']): Parent {
  const loaded = parseMarkup(rendered, true);
  const state = artefacts?.coversLoad && (artefacts.styledState ?? artefacts.states[0]);
  if (!state) return loaded;
  const explored = parseMarkup(state, true);
  if (frameOf(loaded) !== frameOf(explored)) return loaded;
  if (artefacts.styledState === undefined) lendStyles(loaded, explored);
  return explored;
}

/** A web page as a visitor last saw it. */
export function treeOf({ url, headers, encoding }: PageRecord, { body, rendered, artefacts }: RawContent): PageTree {
  const scripted = rendered !== undefined;
  const root = scripted
    ? rootOf(rendered, artefacts)
    : parseMarkup(decodeHtml(body, { contentType: headers['content-type'], url }).text, false);
  const resolve = resolverFor(landmarksOf(root), artefacts?.url ?? url, encoding ?? 'utf-8');
  return { root, scripted, resolve, parse: (markup) => parseMarkup(markup, false) };
}
