import type { PageRecord } from '../model/record.ts';

/** Line and paragraph separators are escaped, since some readers take them for the end of a line. */
export const jsonLine = (value: unknown): string =>
  `${JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;

export async function* jsonLines(records: AsyncIterable<PageRecord>): AsyncGenerator<string> {
  for await (const record of records) yield jsonLine(record);
}
