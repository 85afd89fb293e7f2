// A seeds file: a list, a table with a heading or without, Markdown links, or JSON.
import { quoted, usageError, within } from '../../core/errors.ts';
import { parseSeed, type Seed } from '../../core/seed.ts';
import { isMap } from '../options/read.ts';
import { delimiterIn, type Row, rowsOf } from '../table.ts';
import { parseFile, readStandardInput } from '../text-file.ts';
import { parseYaml } from '../yaml.ts';
import { namesUrls, partsCells, urlColumns } from './table.ts';
import { hasScheme, mentionsUrl, urlsIn } from './text.ts';

const IS_JSON = /^(\s|\/\/.*\n)*(\{|\[\s*["'{[\]/])/;
const HOLDS_NOTHING = /^[\s,;|:"=-]*$|^\s*(#|\/\/\s|sep=.$)/;

/** Every row has a URL, unless its cell for one is empty. */
function seedsInRows(rows: Row[], heading?: string[]): Seed[] {
  const columns = urlColumns(rows, heading);
  return rows.flatMap(({ line, text, cells }) =>
    within(`line ${line}`, () => {
      const own = columns.flatMap((column) => cells[column] || []);
      const urls = own.flatMap((cell) => urlsIn(cell, true));
      if (urls.length > 0 || (own.length === 0 && heading)) return urls.map(parseSeed);
      // A short row of a list that is not quite a table.
      return heading ? refuse(text) : seedsInLine(cells.join('\t'));
    }),
  );
}

function refuse(line: string): never {
  throw usageError(`found no web address in ${quoted(line)}`);
}

function seedsInLine(line: string): Seed[] {
  const urls = urlsIn(line);
  return urls.length > 0 ? urls.map(parseSeed) : refuse(line);
}

function seedsInJson(text: string): Seed[] {
  const isLines = /^\s*\{.*\}\s*\n\s*\{/.test(text);
  let value = (parseYaml(`{"all": ${isLines ? `[${text.trim().split(/\n\s*/)}]` : text}\n}`) as { all?: unknown }).all;
  if (isMap(value)) {
    const lists = Object.entries(value).filter(([, own]) => Array.isArray(own));
    value = (lists.find(([name]) => namesUrls(name)) ?? (lists.length === 1 ? lists[0] : undefined))?.[1] ?? [value];
  }
  const items = [value ?? []].flat(2);
  const heading = [...new Set(items.filter(isMap).flatMap(Object.keys))];
  if (heading.length === 0) return items.map((item) => parseSeed(String(item)));
  const cellsOf = (item: unknown) => heading.map((name) => String((isMap(item) ? item[name] : item) ?? ''));
  const rows = items.map((item, index) => ({ line: index + 1, text: JSON.stringify(item), cells: cellsOf(item) }));
  return seedsInRows(rows, heading);
}

/** The delimiter of a table with no heading, if the lines are one. */
function delimiterOf(lines: string[], name: string): string | undefined {
  return ['\t', '|', ',', ';'].find((delimiter) => {
    if (!lines.every((line) => line.includes(delimiter))) return false;
    const signs = lines.map((line) => partsCells(line, delimiter));
    if (
      signs.includes(true) ||
      (/\.[ct]sv$/i.test(name) && delimiter !== '|' && !signs.every((sign) => sign === false))
    )
      return true;
    if (!signs.includes(undefined)) return /\.csv$/i.test(name) && delimiter === ',' && lines.length > 1;
    throw usageError(
      `cannot tell whether the "${delimiter}" in ${quoted(lines[0])} belongs to the URL; if so put the URL in quotes, and if not add a heading such as "url${delimiter}name"`,
    );
  });
}

function seedsInText(text: string, name: string): Seed[] {
  const lines = text.split('\n').map((line) => (HOLDS_NOTHING.test(line) ? '' : line));
  const cellsIn = (line: string) => rowsOf(line, delimiterIn(line) ?? ',')[0]?.cells ?? [];
  const above = (test: (line: string) => boolean) => lines.slice(0, Math.max(lines.findIndex(test), 0));
  // A title above a heading may name a site.
  const named = lines
    .slice(0, 20)
    .findIndex((line) => hasScheme(line) || (!mentionsUrl(line) && cellsIn(line).some(namesUrls)));
  const isNamed =
    named >= 0 &&
    !hasScheme(lines[named] ?? '') &&
    lines.slice(0, named).filter(mentionsUrl).length < 2 &&
    delimiterIn(lines[named] ?? '');
  const start = isNamed ? named + 1 : above(mentionsUrl).length;
  const heading = lines.slice(0, start).findLast(Boolean) ?? '';
  const body = lines.slice(start);
  const filled = body.filter(Boolean);
  if (!filled.some(mentionsUrl)) return [];

  const shown = delimiterIn(heading);
  const isHeading = shown !== undefined && (isNamed || filled.every((line) => line.includes(shown)));
  const delimiter = isHeading ? shown : delimiterOf(filled, name);
  if (delimiter) {
    const rows = rowsOf(body.join('\n'), delimiter, start + 1).filter((row) => row.text && row.text !== heading.trim());
    return seedsInRows(rows, isHeading ? cellsIn(heading) : undefined);
  }
  return body.flatMap((line, index) => {
    if (!line) return [];
    const [own] = ['\t', ',', ';'].filter((one) => partsCells(line.trim(), one));
    const rows = own ? rowsOf(line, own, start + index + 1) : undefined;
    return rows ? seedsInRows(rows) : within(`line ${start + index + 1}`, () => seedsInLine(line));
  });
}

export function parseSeeds(text: string, name = ''): Seed[] {
  if (/^\s*<[!?a-z]+[\s>]/i.test(text))
    throw usageError('it is HTML or XML; write one URL on each line, or give the URL of a sitemap or a feed as a seed');
  const seeds = IS_JSON.test(text) ? seedsInJson(text) : seedsInText(text, name);
  if (seeds.length === 0) throw usageError('it holds no address');
  return seeds;
}

export const readSeeds = (path: string): Seed[] => parseFile(path, (text) => parseSeeds(text, path));

/** `-` stands for standard input. */
export const readGivenSeeds = async (path: string): Promise<Seed[]> =>
  path === '-' ? parseFile('standard input', parseSeeds, await readStandardInput()) : readSeeds(path);
