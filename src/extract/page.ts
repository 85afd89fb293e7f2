import type { ResourceType } from '../core/resource-type.ts';
import type { ContentRules } from '../core/source.ts';
import type { PageText } from '../core/visit.ts';
import { canonicalKeyOf } from './fingerprint.ts';
import { type FoundLink, linksOf, refreshOf } from './links.ts';
import { type MainBlock, mainBlockOf } from './main-block.ts';
import { mainTextOf } from './main-text.ts';
import { mediaOf } from './media/embedded.ts';
import { metaOf } from './meta/index.ts';
import { parseRefresh } from './refresh.ts';
import { anchorParameterOf } from './signature.ts';
import { oneLine, plainText } from './text.ts';
import { attribute, ownText } from './tree.ts';
import { type Markup, viewOf } from './view.ts';

const MAX_TITLE_LENGTH = 1000;
/** A refresh that waits longer than this is a reminder to move on, not a redirect. */
const FORWARD_SECONDS = 5;

export interface PageSource extends Markup {
  types: ResourceType[];
  refreshHeader?: string;
  contentLanguage?: string;
  /** Its scripts are about to run, so no more than its title, links, meta tags and plain text are of use. */
  isScan?: boolean;
}

export interface Extracted extends PageText {
  title: string;
  links: FoundLink[];
  media: FoundLink[];
  metas: { name: string; content: string }[];
  /** Where a prompt refresh sends the visitor. */
  refreshTo?: URL;
  anchorParameter?: string;
  /** The key of the URL that it names as its own. */
  canonical?: string;
  /** Of HTML only. */
  mainBlock?: MainBlock;
}

/** Reads a page in one state. */
export function extractPage(source: PageSource, rules: ContentRules = {}, view = viewOf(source)): Extracted {
  const { root: document, landmarks, isUnshown, resolve } = view;
  const { title: titleElement, heading, body, metas: metaElements } = landmarks;
  const typedTitle = (titleElement && ownText(titleElement).trim()) || (heading ? plainText(heading, isUnshown) : '');
  const title = oneLine(typedTitle, MAX_TITLE_LENGTH);
  const metas = metaElements
    .map((meta) => ({ name: attribute(meta, 'name') ?? '', content: attribute(meta, 'content') ?? '' }))
    .filter(({ name }) => name);

  const fullText = plainText(body ?? document, isUnshown, { marksStruck: true });
  const generator = metas.flatMap(({ name, content }) => (/^generator$/i.test(name) ? content : [])).join(' ');
  const { url, contentLanguage } = source;
  const page = {
    document,
    body,
    resolve,
    isUnshown,
    title: titleElement ? title : '',
    url,
    generator,
    setsMaths: landmarks.setsMaths,
  };
  const links = linksOf(document, resolve, isUnshown);
  const fromHeader = parseRefresh(source.refreshHeader ?? '');
  const headerTarget = fromHeader && resolve(fromHeader.href);
  if (headerTarget) links.unshift({ url: headerTarget.href, text: '' });
  const refresh = fromHeader ?? metaElements.map(refreshOf).find(Boolean);

  if (source.isScan) return { title, text: fullText, markdown: '', fullText, links, media: [], metas };

  const { text, markdown, asides, places, kind, emphasis, isChosen, isOneText } = mainTextOf(page, rules);
  return {
    title,
    text,
    markdown,
    asides,
    places,
    kind,
    emphasis,
    isChosen,
    fullText,
    meta: metaOf(document, { resolve, text, fullText, isOneText, contentLanguage }),
    links,
    media: mediaOf(view, source.types),
    metas,
    refreshTo: refresh && refresh.seconds <= FORWARD_SECONDS ? resolve(refresh.href) : undefined,
    anchorParameter: source.scripted ? anchorParameterOf(document, url, links) : undefined,
    canonical: canonicalKeyOf(landmarks, resolve),
    mainBlock: mainBlockOf(view, url),
  };
}
