// The work of a parser thread: bytes or markup in, links and compressed text out.

import { lineKeysOf } from '../../core/boilerplate.ts';
import type { HeaderMap } from '../../core/fetch.ts';
import type { FileContent } from '../../core/file.ts';
import type { Fingerprint } from '../../core/fingerprint.ts';
import { nextPageIn } from '../../core/next-page.ts';
import type { Warning } from '../../core/outcome.ts';
import type { Addition, Exploration, Signature } from '../../core/rendering.ts';
import type { ResourceType } from '../../core/resource-type.ts';
import { MAX_INDEXED_CHARACTERS } from '../../core/search-index.ts';
import type { ContentRules } from '../../core/source.ts';
import { EXTRACTION_VERSION } from '../../core/visit.ts';
import type { Wall } from '../../core/wall.ts';
import { findInJsonFile } from '../../extract/fields/json-file.ts';
import { extractFile } from '../../extract/file.ts';
import { fingerprintOf, fingerprintOfBytes, fingerprintOfText, readsAsMissing } from '../../extract/fingerprint.ts';
import { type FoundLink, MAX_LINKS } from '../../extract/links.ts';
import type { Extracted } from '../../extract/page.ts';
import { type ExtractedContent, extractRawContent, type RawPage } from '../../extract/raw-content.ts';
import { type RenditionOrder, type Renditions, renditionsOf } from '../../extract/renditions.ts';
import { signatureOf } from '../../extract/signature.ts';
import { additionTo } from '../../extract/states.ts';
import type { View } from '../../extract/view.ts';
import { wallIn } from '../../extract/walls/index.ts';
import { packJson, packQuickly, packText, unpackText } from '../../store/packing.ts';
import type { FetchedData } from './data.ts';
import { jsonToKeep } from './data.ts';

export interface ServedJob {
  kind: 'served';
  url: string;
  body: Uint8Array;
  headers: HeaderMap;
  types: ResourceType[];
  rules?: ContentRules;
  /** The page is in the sample from which its site's boilerplate is learnt. */
  wantsLines?: boolean;
  /** When an engine may run the page. */
  mayRun: 'always' | 'if-scripted' | 'never';
  /** A page of one of these types is only scanned. */
  expectedRuns?: Signature[];
}

export interface RenderedJob extends Pick<ServedJob, 'url' | 'body' | 'headers' | 'types' | 'rules' | 'wantsLines'> {
  kind: 'rendered';
  encoding: string;
  /** The page and its URL after its scripts. */
  html: string;
  finalUrl: string;
  fetched: FetchedData[];
  /** The page is behind a login. */
  isPrivate: boolean;
  exploration?: Pick<Exploration, 'states' | 'coversLoad' | 'onlyNavigation' | 'styledState'>;
  /** The packed text of the page as it was served. */
  servedText: Uint8Array;
}

/** What is not a web page, once its reader has been through it. */
interface FileJob extends Pick<ServedJob, 'url' | 'body' | 'headers' | 'rules'> {
  kind: 'file';
  contentType: string;
  content: FileContent;
}

/** A web page that a store has kept. */
interface KeptJob extends RawPage, Pick<ServedJob, 'wantsLines'> {
  kind: 'kept';
  rules: ContentRules;
  /** As for a `RenderedJob`. Without it, the fingerprint lacks what scripts added. */
  servedText?: Uint8Array;
  renditions?: RenditionOrder;
}

export type ParseJob = ServedJob | RenderedJob | FileJob | KeptJob;

export interface ParseResult extends Pick<Extracted, 'title' | 'metas' | 'anchorParameter' | 'canonical'> {
  /** Null where the body is not text. */
  encoding: string | null;
  textLength: number;
  links: FoundLink[];
  media: FoundLink[];
  warnings: Warning[];
  refreshTo?: string;
  fingerprint: Fingerprint;
  readsAsMissing: boolean;
  wall?: Wall;
  /** Names the type of a page that has scripts to run. */
  signature?: Signature;
  /** Of the decoded markup, for a page that an engine may run. */
  runnableLength?: number;
  /** It has only been scanned, and is not fit to store. */
  isScan?: boolean;
  /** What scripts and exploration put into the text. */
  addition?: Addition;
  packedText: Uint8Array;
  /** The job's own body or markup. */
  packedRaw: Uint8Array;
  packedArtefacts?: Uint8Array;
  lineKeys?: number[];
  /** The fields that found nothing, and `--rows` if it did. Absent for what is not a web page. */
  unmatched?: string[];
  /** With `--follow`, the URLs that it admits. */
  followed?: string[];
  entries?: string[];
  /** Where JSON that a source reads goes on, by its `Link` header. */
  nextPage?: string;
  renditions?: Renditions;
}

function* limitsReached(links: number, characters: number): Generator<Warning> {
  if (links >= MAX_LINKS) yield { code: 'limit', detail: `Only its first ${MAX_LINKS} links were read.` };
  if (characters > MAX_INDEXED_CHARACTERS)
    yield {
      code: 'limit',
      detail: `A search finds only its first ${MAX_INDEXED_CHARACTERS / 1e6} million characters.`,
    };
}

/** Pages that differ in their fields, or in what scripts `added`, are never copies. */
function toParseResult(
  page: Extracted & Partial<ExtractedContent>,
  { url, headers }: Pick<ServedJob, 'url' | 'headers'>,
  encoding: string | null,
  copy: Uint8Array | string,
  added = '',
  compared = page,
): ParseResult {
  const { title, text, markdown, fullText, metas, anchorParameter, canonical } = page;
  const { emphasis, isChosen, meta, fields = {}, rows = [], unmatched, followed, warnings = [] } = page;
  const { mainBlock, links, media } = page;
  const facts = {
    url,
    title,
    added,
    servedAt: Date.parse(headers.date ?? '') || Date.now(),
    linkTargets: () => compared.links.map((link) => link.url),
    fields: Object.keys(fields).length + rows.length > 0 ? JSON.stringify([fields, rows]) : '',
  };
  // Two photographs may share their words, and two documents all but their figures.
  const isOpaque = typeof copy !== 'string' && (encoding === null || (fullText === '' && !mainBlock));
  const fingerprintOfFile = () => (isOpaque ? fingerprintOfBytes(copy) : fingerprintOfText(fullText, url));
  return {
    title,
    encoding,
    links,
    metas,
    anchorParameter,
    canonical,
    unmatched,
    followed,
    textLength: fullText.length,
    media,
    warnings: [...warnings, ...limitsReached(links.length, text.length)],
    refreshTo: page.refreshTo?.href,
    fingerprint: compared.mainBlock ? fingerprintOf(compared.mainBlock, facts) : fingerprintOfFile(),
    readsAsMissing: !isOpaque && readsAsMissing(title, mainBlock ?? { heading: '', text: fullText }),
    wall: page.view && wallIn(page.view, page),
    packedText: packText({
      text,
      markdown,
      fullText,
      asides: page.asides || undefined,
      places: page.places,
      kind: page.kind,
      version: EXTRACTION_VERSION,
      emphasis,
      isChosen,
      h1: mainBlock?.h1,
      meta,
      fields,
      rows,
    }),
    packedRaw: packQuickly(copy),
  };
}

/** A site's navigation is opened on only some of its pages, so those are compared with others as they loaded. */
const asLoaded = (raw: RawPage, rules: ContentRules) =>
  raw.artefacts?.onlyNavigation
    ? extractRawContent({ ...raw, artefacts: { ...raw.artefacts, states: [] } }, rules)
    : undefined;

function readRendered(job: RenderedJob): ParseResult {
  const { url, headers, body, types, encoding, rules = {}, wantsLines } = job;
  const { exploration, servedText, html, finalUrl, fetched, isPrivate } = job;
  const { states = [], coversLoad = false, onlyNavigation, styledState } = exploration ?? {};
  const data = jsonToKeep(fetched, rules, isPrivate);
  const artefacts = { url: finalUrl, states, coversLoad, onlyNavigation, styledState, data };
  const raw = { url, headers, body, types, encoding, rendered: html, artefacts };
  const [page, loaded] = [extractRawContent(raw, rules), asLoaded(raw, rules)];
  const served = unpackText(servedText).fullText;
  const { text: added, ...addition } = additionTo(served, page.fullText);
  const markup = Buffer.from(body.buffer, body.byteOffset, body.length);
  const wasInMarkup = !/\d/.test(added) && addition.words.every((word) => markup.includes(word));
  const ownAddition = loaded ? additionTo(served, loaded.fullText).text : added;
  return Object.assign(toParseResult(page, { url: finalUrl, headers }, page.encoding, html, ownAddition, loaded), {
    addition: { ...addition, wasInMarkup },
    lineKeys: wantsLines ? lineKeysOf(page) : undefined,
    packedArtefacts: packJson(artefacts),
  });
}

function readServed({ url, body, headers, types, rules, mayRun, wantsLines, expectedRuns }: ServedJob): ParseResult {
  let signature: Signature | undefined;
  let isScan = false;
  function decide(view: View): boolean {
    signature = mayRun === 'never' ? undefined : signatureOf(view);
    isScan = !!expectedRuns?.some((each) => each.scripts === signature?.scripts && each.markup === signature.markup);
    return isScan;
  }
  const page = extractRawContent({ url, headers, body, types, isScan: decide }, rules);
  const isRunnable = mayRun === 'always' || signature !== undefined;
  return Object.assign(toParseResult(page, { url, headers }, page.encoding, body), {
    lineKeys: wantsLines ? (isScan ? [] : lineKeysOf(page)) : undefined,
    isScan,
    signature,
    runnableLength: isRunnable ? page.view.markup().length : undefined,
  });
}

function readFile({ content, rules = {}, ...file }: FileJob): ParseResult {
  const { encoding = null } = content;
  const data = findInJsonFile(file.url, content, rules);
  const warnings = [...(content.warnings ?? []), ...(data?.warnings ?? [])];
  const parsed = toParseResult({ ...extractFile(file, content), ...data, warnings }, file, encoding, file.body);
  const next = data && nextPageIn(file.headers);
  return {
    ...parsed,
    nextPage: next ? URL.parse(next, file.url)?.href : undefined,
    entries: content.entries?.slice(0, MAX_LINKS).flatMap((entry) => URL.parse(entry, file.url)?.href ?? []),
  };
}

function readKept({ rules, wantsLines, servedText, renditions: order, ...copy }: KeptJob): ParseResult {
  const page = extractRawContent(copy, rules);
  const lineKeys = wantsLines ? lineKeysOf(page) : undefined;
  const loaded = servedText && asLoaded(copy, rules);
  const added = servedText && additionTo(unpackText(servedText).fullText, (loaded ?? page).fullText).text;
  const source = { url: copy.artefacts?.url ?? copy.url, headers: copy.headers };
  const renditions = order && renditionsOf(page, source.url, rules, order);
  return { ...toParseResult(page, source, page.encoding, '', added, loaded), lineKeys, renditions };
}

export function parse(job: ParseJob): ParseResult {
  if (job.kind === 'file') return readFile(job);
  if (job.kind === 'kept') return readKept(job);
  return job.kind === 'rendered' ? readRendered(job) : readServed(job);
}
