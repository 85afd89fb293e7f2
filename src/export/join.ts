// Which stored page a row of `export --rows --join` links to.
import { groupsOf } from '../base/group.ts';
import { MAX_ANCHOR_LENGTH, type PageRecord } from '../core/record.ts';
import type { ExportJob } from './job.ts';

const spaced = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The longest text of a link with which a value starts. */
function labelAtStart(value: string, labels: Map<string, unknown>): string | undefined {
  for (let end = Math.min(value.length, MAX_ANCHOR_LENGTH); end > 0; end--)
    if (!/[\p{L}\p{N}]/u.test(value.charAt(end)) && labels.has(value.slice(0, end))) return value.slice(0, end);
  return undefined;
}

/** The links of rows that share a text, in the rows' order. Nothing if there is no telling whose is which. */
function dealt(urls: string[], rows: number): string[] | undefined {
  if (new Set(urls).size === 1) return Array(rows).fill(urls[0]);
  // Each row may have its link several times, as around a picture and a name.
  const each = urls.length / rows;
  const isEven = Number.isInteger(each) && urls.every((url, at) => url === urls[at - (at % each)]);
  return isEven ? urls.filter((_, at) => at % each === 0) : undefined;
}

/** For each of a page's rows, the URL of the link whose text its value is. */
async function linksOfRows(values: (string | undefined)[], from: PageRecord, { source }: ExportJob) {
  const links = groupsOf(from.links, ({ text }) => [spaced(text)]);
  const texts = values.map((value) => spaced(value ?? ''));
  const starts = texts.map((text) => labelAtStart(text, links));
  // A cell may go on after its link. But in a column without links, a value may start like a menu's entry by chance.
  const isColumnOfLinks = texts.every((text, row) => !text || starts[row]);
  const rowsByLabel = groupsOf(starts.keys(), (row) => {
    const label = starts[row];
    return label && (isColumnOfLinks || label === texts[row]) ? [label] : [];
  });

  /** A pager's numbers read like the rows' own, and lead to more rows. */
  async function withoutLists(urls: string[]) {
    const lists = new Set<string>();
    for (const url of new Set(urls)) if ((await source.pageAt(url))?.rows.length) lists.add(url);
    return urls.filter((url) => !lists.has(url));
  }

  const found = new Map<number, string | undefined>();
  for (const [label, rows] of rowsByLabel) {
    const urls = links.get(label)?.map(({ url }) => url) ?? [];
    const own = dealt(urls, rows.length) ?? (/^\d+$/.test(label) ? dealt(await withoutLists(urls), rows.length) : []);
    for (const [at, row] of rows.entries()) found.set(row, own?.[at]);
  }
  return found;
}

/** `values` has each row's value: the page's URL, or the text of a link to it, as in a table's cell. */
export async function joinerFor(values: (string | undefined)[], from: PageRecord, job: ExportJob) {
  const links = await linksOfRows(values, from, job);
  return async (row: number): Promise<PageRecord | undefined> => {
    const value = values[row];
    if (value === undefined) return undefined;
    // A link's text is no relative URL.
    for (const url of [links.get(row), URL.parse(value, links.has(row) ? undefined : from.url)?.href]) {
      const page = url && (await job.source.pageAt(url));
      if (page) return page;
    }
    return undefined;
  };
}
