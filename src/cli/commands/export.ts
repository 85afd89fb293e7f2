import { type ExportRequest, type Format, readExportRequest } from '../../config/export-request.ts';
import { exportStore, type Remark } from '../../service/store/export.ts';
import { interruptible } from '../interrupt.ts';
import { counted, note, printJson } from '../terminal.ts';

const UNITS: Record<Format, [one: string, many?: string]> = {
  jsonl: ['record'],
  csv: ['record'],
  markdown: ['file'],
  chunks: ['chunk'],
  llms: ['page'],
  files: ['file'],
  warc: ['address', 'addresses'],
  wacz: ['address', 'addresses'],
  graph: ['node'],
  sitemap: ['address', 'addresses'],
  sites: ['site'],
};

const REMARKS: Record<Remark, (count: number) => string> = {
  restricted: (count) => `The export holds ${counted(count, 'record')} fetched with a login; share it with care.`,
  'restricted-left-out': (count) => `Left out ${counted(count, 'page')} fetched with a login.`,
  'not-joined': (count) => `${counted(count, 'row')} had no link to a stored page in the field of --join.`,
  'no-row-key': (count) => `${counted(count, 'row')} had no value in the field of --row-key.`,
  'cells-cut': (count) => `Cut ${counted(count, 'cell')} to the 32,767 characters that Excel takes; jsonl has all.`,
  'columns-left-out': () => 'Only the first 1,000 fields have a column; jsonl has all.',
  'too-many-lines': (count) => `Excel will not show the last ${counted(count, 'line')}.`,
  'routes-left-out': (count) => `Left out ${counted(count, 'hash route')}, which a sitemap cannot name.`,
  'long-left-out': (count) => `Left out ${counted(count, 'address', 'addresses')} of 2,048 characters or more.`,
  'keys-left-out': (count) => `Left out ${counted(count, 'address', 'addresses')} with a key or a session id.`,
  'several-sites': (count) =>
    `It has ${counted(count, 'address', 'addresses')} on other sites than the first, whose robots.txt must name it too.`,
  'sitemap-parts': (count) =>
    `That is an index of ${counted(count, 'file')} beside it; put them all at the site's root.`,
  'not-archived': (count) =>
    `It lacks the style sheets, fonts, pictures, scripts and data of ${counted(count, 'page')}, stored without --archive; refresh --all --archive fetches them.`,
  defused: (count) => `Saved ${counted(count, 'SVG or XML file')} with scripts as .txt.`,
};

export async function exportCommand({ store, ...flags }: Partial<ExportRequest> & { store: string }): Promise<void> {
  const request = readExportRequest(flags);
  const { format, out, rows, history } = request;
  const result = await interruptible((signal) => exportStore(store, request, signal));
  if (!result) return note('Stopped before the export was complete.');
  const { records, remarks } = result;
  const units: (typeof UNITS)[Format] = history ? ['version'] : UNITS[format];
  if (out !== undefined && flags.json) printJson({ out, format, records, remarks });
  else if (out !== undefined) note(`Wrote ${rows ? counted(records, 'row') : counted(records, ...units)} to ${out}.`);
  for (const [name, count] of Object.entries(remarks)) note(REMARKS[name as Remark](count));
}
