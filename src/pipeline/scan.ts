// A first reading of a response: its links and text as it was served, and enough to choose an engine.
import { isUtf8 } from 'node:buffer';
import type { CrawlSettings, Settings } from '../config/options/core.ts';
import type { FetchedFile, FileContent } from '../core/file.ts';
import type { FormPlan } from '../core/rendering.ts';
import type { ResourceKind } from '../core/resource-type.ts';
import { isTextual, kindOfContent } from '../core/resource-type.ts';
import { isJsonSource, rulesOf } from '../core/source.ts';
import { canonicalizeFor } from '../core/url.ts';
import type { Task } from '../core/visit.ts';
import type { Arrival } from './content.ts';
import type { VisitContext } from './context.ts';
import type { Hooks } from './hooks.ts';
import type { ParseResult, ServedJob } from './parser/parse.ts';
import type { Parser } from './parser/pool.ts';
import type { ExpectedRuns } from './render/expected.ts';

interface ScanDependencies {
  settings: CrawlSettings;
  parser: Parser;
  readDocument: DocumentReader;
  form?: FormPlan;
  hooks: Hooks;
  expectedRuns: ExpectedRuns;
}

export type DocumentReader = (file: FetchedFile, signal: AbortSignal) => Promise<FileContent | undefined>;

export interface Scanned extends Arrival {
  parsed: ParseResult;
  file?: FileContent;
  /** The form to fill in on this page. */
  form?: FormPlan;
  /** Extracts a page that has only been scanned, should it stand as it was served after all. */
  extract?(): Promise<ParseResult>;
}

/** A feature's reading of a file goes before that of the built-in readers. */
export async function readFile(
  file: FetchedFile,
  signal: AbortSignal,
  { hooks, readDocument }: Pick<ScanDependencies, 'hooks' | 'readDocument'>,
): Promise<FileContent> {
  const content = (await hooks.first('readFile', file, signal)) ?? (await readDocument(file, signal));
  const detail = `The file is kept, but no text is read out of ${file.contentType}.`;
  return content ?? { warnings: [{ code: 'unread', detail }] };
}

function formAt(url: URL, task: Task, form: FormPlan | undefined): FormPlan | undefined {
  if (!form || task.post) return undefined;
  const keys = [task.key, canonicalizeFor(url, task).key];
  return (form.urls.length === 0 ? task.depth === 0 : form.urls.some((key) => keys.includes(key))) ? form : undefined;
}

/** Whether a file is read for where it leads, whatever `--types` says: a seed in XML or JSON, or JSON that is followed. */
export function leadsOn(contentType: string, { depth, isEntry }: Task, { follow }: Pick<Settings, 'follow'>): boolean {
  const isJson = /[/+]json$/.test(contentType);
  if (depth === 0 || isEntry) return isJson || /^(?!image).*[/+]xml$/.test(contentType);
  return isJson && follow.some(isJsonSource);
}

/** Whatever its server calls it. A PDF may be all ASCII, and would not open if a byte moved. */
const isText = (contentType: string, body: Uint8Array) =>
  isTextual(contentType) || (contentType !== 'application/pdf' && isUtf8(body) && !body.includes(0));

async function scanFile(
  arrival: Arrival,
  context: VisitContext,
  parts: ScanDependencies,
): Promise<Scanned | undefined> {
  const { url, response, facts } = arrival;
  const { task, signal, wants } = context;
  const { contentType, headers, restricted } = facts;
  const settings = parts.settings.at(url);
  const kind = kindOf(arrival);
  const redactor = parts.hooks.find('redactor', url, restricted);
  const body = redactor && isText(contentType, response.body) ? redactor.bytes(response.body) : response.body;
  const source = { url: canonicalizeFor(url, context.task).url, contentType, headers, body };
  const fetched = { ...source, anchor: task.anchor ?? '', restricted };
  let file: FileContent | undefined;
  if (wants(kind, url) || leadsOn(contentType, task, settings)) file = await readFile(fetched, signal, parts);
  // What a plug-in reads counts as a document.
  else if (kind === 'other' && wants('document', url)) file = await parts.hooks.first('readFile', fetched, signal);
  if (!file) return undefined;
  if (redactor) file = redactor.value(file);
  const parsed = await parts.parser.parse({
    kind: 'file',
    ...source,
    url: url.href,
    content: file,
    rules: rulesOf(settings),
  });
  return { ...arrival, parsed, file };
}

export const kindOf = ({ url, facts }: Arrival): ResourceKind =>
  kindOfContent(facts.contentType || 'text/html', url.pathname);

/** Gives nothing for a file that the crawl does not want. A page is always read, since it leads to what is wanted. */
export async function scan(
  arrival: Arrival,
  context: VisitContext,
  parts: ScanDependencies,
): Promise<Scanned | undefined> {
  if (kindOf(arrival) !== 'html') return scanFile(arrival, context, parts);
  const { url, response } = arrival;
  const settings = parts.settings.at(url);
  const form = formAt(url, context.task, parts.form);
  const job: ServedJob = {
    kind: 'served',
    url: url.href,
    body: parts.hooks.find('redactor', url, arrival.facts.restricted)?.bytes(response.body) ?? response.body,
    headers: response.headers,
    types: settings.types,
    rules: rulesOf(settings),
    wantsLines: await parts.hooks.first('wantsLines', url),
    mayRun: form || context.drive ? 'always' : settings.render === 'never' ? 'never' : 'if-scripted',
  };
  const expectedRuns = context.isProbe ? undefined : parts.expectedRuns.at(url);
  const parsed = await parts.parser.parse({ ...job, expectedRuns });
  const extract = parsed.isScan ? () => parts.parser.parse({ ...job, mayRun: 'never' }) : undefined;
  return { ...arrival, parsed, form, extract };
}
