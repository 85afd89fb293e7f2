// A file's extension decides what opens it, so it follows the content and never the URL alone.
import { Parser } from 'htmlparser2';
import { decodeText } from '../../base/encoding/index.ts';
import type { PageRecord } from '../../core/record.ts';
import { kindOfContent, kindOfPath } from '../../core/resource-type.ts';
import type { ExportJob } from '../job.ts';

const BY_TYPE: [RegExp, string][] = [
  [/pdf$/, 'pdf'],
  [/msword$/, 'doc'],
  [/ms-excel$/, 'xls'],
  [/ms-powerpoint$/, 'ppt'],
  [/wordprocessingml/, 'docx'],
  [/spreadsheetml/, 'xlsx'],
  [/presentationml/, 'pptx'],
  [/opendocument\.text/, 'odt'],
  [/opendocument\.spreadsheet/, 'ods'],
  [/opendocument\.presentation/, 'odp'],
  [/rtf$/, 'rtf'],
  [/^image\/svg/, 'svg'],
  [/[/+]xml$/, 'xml'],
  [/[/+]json$/, 'json'],
  [/^text\/(x-)?markdown$/, 'md'],
  [/^text\/csv$/, 'csv'],
  [/^image\/jpeg$/, 'jpg'],
  [/^image\/.*icon$/, 'ico'],
  [/^audio\/mpeg$/, 'mp3'],
  [/^audio\/mp4$/, 'm4a'],
  [/^video\/quicktime$/, 'mov'],
];

export function extensionFor({ url, contentType }: Pick<PageRecord, 'url' | 'contentType'>): string {
  const type = contentType ?? '';
  const { pathname } = new URL(url);
  const known = BY_TYPE.find(([pattern]) => pattern.test(type))?.[1];
  const named = /\.(\w+)$/.exec(pathname)?.[1]?.toLowerCase() ?? '';
  if (known) return /^(jpg:jpeg|xml:(rss|atom)|md:markdown)$/.test(`${known}:${named}`) ? named : known;
  if (type.startsWith('text/')) return /^(md|markdown|csv)$/.test(named) ? named : 'txt';
  const kind = kindOfContent(type, pathname);
  const candidates = kind === 'other' ? [] : [named, type.replace(/^.*\/(x-)?/, '')];
  return candidates.find((name) => /^\w+$/.test(name) && kindOfPath(`.${name}`) === kind) ?? 'bin';
}

/** A browser runs the scripts in SVG and XML, and in what their entities and style sheets make of them. */
export function mayRunScripts(xml: string): boolean {
  let isActive = /<!ENTITY[^>]*(<|&#)|<!ATTLIST/.test(xml);
  const parser = new Parser(
    {
      onprocessinginstruction(name, content) {
        isActive ||= name === '?xml-stylesheet' && !/type\s*=\s*["']text\/css/.test(content);
      },
      onopentagname(name) {
        isActive ||= /(^|:)(script|i?frame|object|embed)$/i.test(name);
      },
      onattribute(name, value) {
        isActive ||= /^on[a-z]{3,}$/i.test(name) || /javascript:/i.test(value.replace(/\s/g, ''));
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
  return isActive;
}

/** For anything but a web page, with its dot. */
export async function extensionOf(record: PageRecord, job: ExportJob): Promise<string> {
  const extension = extensionFor(record);
  const raw = /^(svg|xml|rss|atom)$/.test(extension) ? await job.source.rawContentOf(record) : undefined;
  if (!raw || !mayRunScripts(decodeText(raw.body, { contentType: 'text/xml' }).text)) return `.${extension}`;
  job.remark('defused');
  return '.txt';
}
