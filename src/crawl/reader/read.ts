// The work of a reader thread: bytes or markup in, links and compressed text out.
import { decodeHtml, decodeText } from '../../encoding/index.ts';
import { extractFile } from '../../extract/file.ts';
import { fingerprintOf, fingerprintOfBytes, readsAsMissing } from '../../extract/fingerprint.ts';
import { type FoundLink, MAX_LINKS } from '../../extract/links.ts';
import { type Extracted, extractPage, type PageSource } from '../../extract/page.ts';
import { additionTo, mergeStates } from '../../extract/states.ts';
import type { HeaderMap } from '../../model/exchange.ts';
import type { Fingerprint } from '../../model/fingerprint.ts';
import type { Warning } from '../../model/outcome.ts';
import type { Addition, Exploration } from '../../model/rendering.ts';
import type { ResourceType } from '../../model/resource-type.ts';
import type { PageText } from '../../model/visit.ts';
import { pack, packJson, unpackJson } from '../../store/packing.ts';

export interface ServedJob {
  kind: 'served';
  url: string;
  body: Uint8Array;
  headers: HeaderMap;
  contentType: string;
  isHtml: boolean;
  types: ResourceType[];
  /** When the decoded markup is to come back, for an engine to run. */
  wantsSource: 'always' | 'if-scripted' | 'never';
}

export interface RenderedJob extends Omit<PageSource, 'scripted'> {
  kind: 'rendered';
  exploration?: Pick<Exploration, 'states' | 'coversLoad'>;
  /** The packed text of the page as it was served. */
  servedText: Uint8Array;
}

export type ReadJob = ServedJob | RenderedJob;

export interface PlainLink {
  url: string;
  text: string;
  byAction?: boolean;
}

export interface Reading extends Pick<Extracted, 'title' | 'metas' | 'signature' | 'anchorParameter' | 'canonical'> {
  /** Null where the body is not text. */
  encoding: string | null;
  textLength: number;
  links: PlainLink[];
  media: PlainLink[];
  warnings: Warning[];
  refreshTo?: string;
  fingerprint: Fingerprint;
  readsAsMissing: boolean;
  /** The decoded markup, for a page that has scripts to run. */
  scriptedSource?: string;
  /** What scripts and exploration put into the text. */
  addition?: Addition;
  packedText: Uint8Array;
  /** The job's own body or markup. */
  packedCopy: Uint8Array;
  packedStates?: Uint8Array;
}

const TEXTUAL_TYPE = /^text\/(?!rtf)|[/+](json|xml|javascript|yaml)$/;

const plain = (links: FoundLink[]) => links.map(({ url, text, byAction }) => ({ url: url.href, text, byAction }));

/** Pages that differ in `distinction` are never copies. */
function toReading(
  page: Extracted,
  url: string,
  encoding: string | null,
  copy: Uint8Array | string,
  distinction = '',
): Reading {
  const { title, text, markdown, fullText, metas, signature, anchorParameter, canonical } = page;
  const { mainBlock = { heading: '', text: fullText } } = page;
  const links = plain(page.links);
  const whole = () => [fullText, ...links.map((link) => link.url)];
  const isOpaque = fullText === '' && page.mainBlock === undefined && typeof copy !== 'string';
  return {
    ...{ title, encoding, links, metas, signature, anchorParameter, canonical },
    textLength: fullText.length,
    media: plain(page.media),
    warnings:
      links.length < MAX_LINKS ? [] : [{ code: 'limit', detail: `Only its first ${MAX_LINKS} links were read.` }],
    refreshTo: page.refreshTo?.href,
    fingerprint: isOpaque ? fingerprintOfBytes(copy) : fingerprintOf({ url, ...mainBlock, whole, distinction }),
    readsAsMissing: readsAsMissing(title, mainBlock),
    packedText: packJson({ text, markdown, fullText }),
    packedCopy: pack(copy),
  };
}

function readRendered({ exploration, servedText, ...source }: RenderedJob): Reading {
  const { states = [], coversLoad = false } = exploration ?? {};
  const extract = (html: string) => extractPage({ ...source, html, scripted: true });
  const page = mergeStates(extract(source.html), states.map(extract), coversLoad);
  const { text: added, ...addition } = additionTo(unpackJson<PageText>(servedText).fullText, page.fullText);
  const packedStates = states.length > 0 ? packJson({ states, coversLoad }) : undefined;
  return { ...toReading(page, source.url, source.encoding, source.html, added), addition, packedStates };
}

function readServed({ url, body, headers, contentType, types, isHtml, wantsSource }: ServedJob): Reading {
  const hints = { contentType: headers['content-type'], url };
  if (isHtml) {
    const { text: html, encoding } = decodeHtml(body, hints);
    const page = extractPage({ html, url, encoding, scripted: false, types, refreshHeader: headers.refresh });
    const isWanted = wantsSource === 'always' || (wantsSource === 'if-scripted' && page.signature !== undefined);
    return { ...toReading(page, url, encoding, body), scriptedSource: isWanted ? html : undefined };
  }
  const decoded = TEXTUAL_TYPE.test(contentType) ? decodeText(body, hints) : undefined;
  const reading = toReading(extractFile(url, contentType, decoded?.text), url, decoded?.encoding ?? null, body);
  if (!decoded)
    reading.warnings.push({ code: 'unread', detail: `The file is kept, but no text is read out of ${contentType}.` });
  return reading;
}

export const read = (job: ReadJob): Reading => (job.kind === 'rendered' ? readRendered(job) : readServed(job));
