import { marked } from 'marked';
import { parse as parseYaml } from 'yaml';
import { decodeText } from '../../../base/encoding/index.ts';
import type { FetchedFile, FileContent } from '../../../core/file.ts';
import { looseJson } from '../../embedded-json.ts';
import { MAX_CONTENT_LENGTH } from '../limits.ts';
import { damaged } from '../parts/faults.ts';
import { describe } from '../parts/properties.ts';
import { readXml } from './xml.ts';

const FRONT_MATTER = /^---\n(.*?)\n(?:---|\.\.\.)(?:\n|$)/s;
const WEB_URL = /\bhttps?:\/\/[!#-;=?-[\]-_a-z~]+/g;
const SAMPLE_LENGTH = 8192;
// biome-ignore lint/suspicious/noControlCharactersInRegex: no text is full of them
const BINARY = /[\0-\x07\x0e-\x19\x1c-\x1f]/g;

/** Without the punctuation of the sentence around it. */
function trimmed(href: string): string {
  const bare = href.replace(/[.,;:!?'*]{1,9}$/, '');
  return /[)\]]$/.test(bare) && !/[([]/.test(bare) ? trimmed(bare.slice(0, -1)) : bare;
}

function frontMatterOf(source: string): Record<string, unknown> | undefined {
  try {
    const matter = parseYaml(FRONT_MATTER.exec(source)?.[1] ?? '', { logLevel: 'error' });
    return matter?.constructor === Object ? matter : undefined;
  } catch {
    return undefined;
  }
}

function readMarkdown(source: string): FileContent {
  const matter = frontMatterOf(source);
  const markdown = matter ? source.replace(FRONT_MATTER, '') : source;
  const value = (name: string) =>
    [matter?.[name]]
      .flat()
      .filter((one) => one && typeof one !== 'object')
      .join(', ');
  const properties = describe({
    title: value('title'),
    description: value('description'),
    author: value('author'),
    keywords: value('keywords') || value('tags'),
    published: value('date'),
    language: value('lang'),
  });
  return { ...properties, markdown, html: marked(markdown.slice(0, MAX_CONTENT_LENGTH), { async: false }) };
}

/** The entries of a JSON Feed (jsonfeed.org/version/1.1). */
function entriesOf(text: string): string[] {
  if (!/"version"\s*:\s*"https?:[\\/]+jsonfeed\.org/.test(text)) return [];
  const { items } = Object(looseJson(text));
  return [items].flat().flatMap((item) => (typeof item?.url === 'string' ? item.url : []));
}

/** Many servers escape all but ASCII, and such words could be neither read nor found. The result is the same JSON. */
const withLettersUnescaped = (json: string) =>
  json.replace(/\\\\|(?:\\u(?!00[0-9])[\da-fA-F]{4})+/g, (escapes) => {
    const letters: string = escapes === '\\\\' ? escapes : JSON.parse(`"${escapes}"`);
    return /\p{Cs}/u.test(letters) ? escapes : letters;
  });

/** Plain text, Markdown, XML and feeds. */
export function readText({ body, headers, contentType, url }: FetchedFile): FileContent {
  const label = headers['content-type'] ?? '';
  // An XML declaration names the encoding even where the server took the file for something else.
  const isXml =
    /[/+]xml$/.test(contentType) || /^(\xef\xbb\xbf)?\s*<\?xml\s/.test(String.fromCharCode(...body.subarray(0, 64)));
  const { text: decoded, encoding } = decodeText(body, {
    contentType: isXml ? label.replace(/^[^;]*/, 'text/xml') : label,
  });
  const sample = decoded.slice(0, SAMPLE_LENGTH);
  if ((sample.match(BINARY)?.length ?? 0) > 2 + sample.length / 20)
    throw damaged(`it is called ${contentType}, and is not text`);

  const text = decoded.replace(/^\ufeff+/, '').replace(/\r\n?/g, '\n');
  if (isXml) return { ...readXml(text, url), encoding };
  if (/markdown$/.test(contentType) || /\.(md|markdown)$/i.test(new URL(url).pathname))
    return { ...readMarkdown(text), encoding };
  const links = [...new Set(text.slice(0, MAX_CONTENT_LENGTH).match(WEB_URL))].map(trimmed);
  const shown = /json/.test(contentType) ? withLettersUnescaped(text) : text;
  return { text: shown, encoding, links, entries: entriesOf(text) };
}
