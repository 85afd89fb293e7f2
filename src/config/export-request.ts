import { usageError } from '../core/errors.ts';
import { type PageFilter, testsOf } from '../core/page-filter.ts';
import { wholeNumber } from './whole-number.ts';

export const FORMATS = [
  'jsonl',
  'csv',
  'markdown',
  'chunks',
  'llms',
  'files',
  'warc',
  'wacz',
  'graph',
  'sitemap',
  'sites',
] as const;

export type Format = (typeof FORMATS)[number];

/** In characters. */
export const CHUNK_SIZE = { least: 100, usual: 2000, most: 1_000_000 };

export interface ExportRequest extends PageFilter {
  format: Format;
  /** Absent for standard output. */
  out?: string;
  all?: boolean;
  rows?: boolean;
  /** With `rows`, the field that links to the page whose fields are added. */
  join?: string;
  /** Only what came or changed from this time on, in milliseconds since 1970. */
  since?: number;
  history?: boolean;
  chunkSize?: number;
  /** The catalogue of sites is wanted as JSON Lines. */
  json?: boolean;
}

const NAMED_BY: Record<string, Format> = { csv: 'csv', warc: 'warc', wacz: 'wacz', graphml: 'graph', xml: 'sitemap' };
const TAKES_ALL: Format[] = ['jsonl', 'csv', 'warc', 'wacz', 'graph', 'sites'];

export const isGzipName = (path = ''): boolean => /\.gz$/i.test(path);

/** Completes what the user asked for, or says what is wrong with it. */
export function readExportRequest({
  all,
  rows,
  since,
  history,
  json,
  pageKind,
  match,
  ...given
}: Partial<ExportRequest>): ExportRequest {
  const out = given.out === '-' ? undefined : given.out;
  if (out === '') throw usageError('--out is empty; give it a path');
  const extension = /\.(\w+?)(\.gz)?$/i.exec(out ?? '')?.[1]?.toLowerCase() ?? '';
  const format =
    given.format ?? (Object.hasOwn(NAMED_BY, extension) && NAMED_BY[extension] ? NAMED_BY[extension] : 'jsonl');
  if (rows && format !== 'jsonl' && format !== 'csv') throw usageError(`--rows is for jsonl and csv, not ${format}`);
  if (given.join !== undefined && !rows) throw usageError('--join is for --rows');
  if (history && format !== 'jsonl' && format !== 'csv')
    throw usageError(`--history is for jsonl and csv, not ${format}`);
  if (given.chunkSize !== undefined && format !== 'chunks')
    throw usageError(`--chunk-size is for chunks, not ${format}`);
  const chunkSize =
    given.chunkSize === undefined
      ? undefined
      : wholeNumber('--chunk-size', given.chunkSize, CHUNK_SIZE.most, CHUNK_SIZE.least);
  if (history && all) throw usageError('--history has the versions of gone pages already, so --all does not apply');
  if (since !== undefined && ['graph', 'sites', 'llms'].includes(format))
    throw usageError(`--format ${format} describes the whole crawl, so --since does not apply`);
  if (testsOf({ pageKind, match }) && (format === 'graph' || format === 'sites'))
    throw usageError(`--format ${format} describes the whole crawl, so --page-kind and --match do not apply`);
  if (all && (rows || !TAKES_ALL.includes(format))) {
    throw usageError(`${rows ? '--rows' : `--format ${format}`} writes only what was stored, so --all does not apply`);
  }
  if (format === 'wacz' && isGzipName(out))
    throw usageError('a WACZ file is compressed already; end its name in .wacz');
  if (format === 'markdown' || format === 'files') {
    if (out === undefined) throw usageError(`--format ${format} writes a folder; name one with --out`);
    if (isGzipName(out)) throw usageError(`--format ${format} writes a folder, which a .gz name cannot compress`);
  } else if (format !== 'llms' && /[/\\]$/.test(out ?? ''))
    throw usageError(`--format ${format} writes one file, and ${out} names a folder`);
  return {
    format,
    out,
    all,
    rows,
    join: given.join,
    since,
    history,
    chunkSize,
    pageKind,
    match,
    json: out === undefined ? json : /^(nd)?jsonl?$/.test(extension),
  };
}
