import { decodeText } from '../../base/encoding/index.ts';
import { NephilaError, usageError } from '../../core/errors.ts';
import { maskMessage } from '../../core/secrets/mask.ts';
import { type FetchedPage, fetchPages, type GetOptions } from '../../service/get.ts';
import { interruptible } from '../interrupt.ts';
import { note, printJson, sanitized } from '../terminal.ts';

function markupOf({ record, copy }: FetchedPage): string {
  const kept = copy();
  if (!kept || record.encoding === null)
    throw usageError(`${record.url} is ${record.contentType}, which has no markup`);
  return kept.rendered ?? decodeText(kept.body, { fallback: record.encoding }).text;
}

const FORMATS = {
  markdown: ({ record }: FetchedPage) => record.markdown,
  text: ({ record }: FetchedPage) => record.text,
  links: ({ record }: FetchedPage) => [...new Set(record.links.map((link) => link.url))].join('\n'),
  html: markupOf,
};

interface Flags extends GetOptions {
  format: keyof typeof FORMATS;
  json?: boolean;
  verbose?: boolean;
  seeds?: string;
}

function show(page: FetchedPage, { format, json }: Pick<Flags, 'format' | 'json'>, heading: string): void {
  const { record } = page;
  if (json) printJson(record);
  if (record.outcome !== 'stored')
    throw new NephilaError('unreachable', `could not fetch ${record.url}: ${record.detail}`);
  if (json) return;
  for (const { detail, url } of record.warnings) note(`Warning: ${detail}${url ? ` (${url})` : ''}`);
  const output = heading + FORMATS[format](page);
  if (output) process.stdout.write(`${process.stdout.isTTY ? sanitized(output) : output}\n`);
}

/** Of several pages, each has a heading as `head` writes it, and one that fails does not end the others. */
export async function getCommand(urls: string[], { format, json, verbose, ...options }: Flags): Promise<void> {
  await interruptible(async (signal) => {
    let [shown, failed] = [0, 0];
    for await (const page of fetchPages(
      urls,
      { ...options, signal },
      { notify: note, trace: verbose ? note : undefined },
    )) {
      const heading = page.total > 1 ? `${shown > 0 ? '\n' : ''}==> ${maskMessage(page.record.url)} <==\n` : '';
      try {
        show(page, { format, json }, heading);
        shown++;
      } catch (error) {
        if (page.total === 1 || !(error instanceof NephilaError)) throw error;
        note(`Failed: ${error.message}`);
        failed++;
      }
    }
    if (failed > 0) throw new NephilaError('unreachable', `${failed} of ${shown + failed} pages could not be had`);
  });
}
