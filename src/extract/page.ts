import type { ResourceType } from '../model/resource-type.ts';
import type { PageText } from '../model/visit.ts';
import { unshownWhen } from './display.ts';
import { canonicalKeyOf, type MainBlock, mainBlockOf } from './fingerprint.ts';
import { type FoundLink, linksOf, mediaOf, refreshOf, resolverFor } from './links.ts';
import { mainContent } from './main-content.ts';
import { toMarkdown } from './markdown/blocks.ts';
import { parsePage } from './parse.ts';
import { parseRefresh } from './refresh.ts';
import { hasScripts } from './scripts.ts';
import { anchorParameterOf, signatureOf } from './signature.ts';
import { oneLine, plainText } from './text.ts';
import { attribute, type Element, ownText, type Parent, walk } from './tree.ts';

const MAX_TITLE_LENGTH = 1000;
/** A refresh that waits longer than this is a reminder to move on, not a redirect. */
const FORWARD_SECONDS = 5;

export interface PageSource {
  html: string;
  url: string;
  encoding: string;
  /** The markup is what scripts left behind. */
  scripted: boolean;
  types: ResourceType[];
  refreshHeader?: string;
}

export interface Extracted extends PageText {
  title: string;
  links: FoundLink[];
  media: FoundLink[];
  metas: { name: string; content: string }[];
  /** Where a prompt refresh sends the visitor. */
  refreshTo?: URL;
  /** Names the page's template, if it has scripts that have not run yet. */
  signature?: string;
  anchorParameter?: string;
  /** The key of the address that it names as its own. */
  canonical?: string;
  /** Of HTML only. */
  mainBlock?: MainBlock;
}

function landmarksOf(document: Parent) {
  const found: { title?: Element; heading?: Element; body?: Element; metas: Element[] } = { metas: [] };
  walk(document, (element) => {
    if (element.tagName === 'title') found.title ??= element;
    else if (element.tagName === 'h1') found.heading ??= element;
    else if (element.tagName === 'body') found.body ??= element;
    else if (element.tagName === 'meta') found.metas.push(element);
    return element.tagName !== 'svg';
  });
  return found;
}

export function extractPage(source: PageSource): Extracted {
  const document = parsePage(source.html, source);
  const isUnshown = unshownWhen(source);
  const resolve = resolverFor(document, source.url, source.encoding);
  const { title, heading, body = document, metas } = landmarksOf(document);

  const fullText = plainText(body, isUnshown);
  const marked = mainContent(body, isUnshown);
  const markedText = plainText(marked.root, marked.isUnshown);
  const main = markedText ? marked : { root: body, isUnshown };

  const links = linksOf(document, resolve, isUnshown);
  const fromHeader = parseRefresh(source.refreshHeader ?? '');
  const headerTarget = fromHeader && resolve(fromHeader.href);
  if (headerTarget) links.unshift({ url: headerTarget, text: '' });
  const refresh = fromHeader ?? metas.map(refreshOf).find(Boolean);

  return {
    title: oneLine(
      (title && ownText(title).trim()) || (heading ? plainText(heading, isUnshown) : ''),
      MAX_TITLE_LENGTH,
    ),
    text: markedText || fullText,
    markdown: toMarkdown(main.root, { resolve, isUnshown: main.isUnshown }),
    fullText,
    links,
    media: mediaOf(document, source.types, resolve, isUnshown),
    metas: metas
      .map((meta) => ({ name: attribute(meta, 'name') ?? '', content: attribute(meta, 'content') ?? '' }))
      .filter(({ name }) => name),
    refreshTo: refresh && refresh.seconds <= FORWARD_SECONDS ? resolve(refresh.href) : undefined,
    signature: !source.scripted && hasScripts(document) ? signatureOf(document, resolve) : undefined,
    anchorParameter: source.scripted
      ? anchorParameterOf(
          document,
          source.url,
          links.map(({ url }) => url),
        )
      : undefined,
    canonical: canonicalKeyOf(document, resolve),
    mainBlock: mainBlockOf(document),
  };
}
