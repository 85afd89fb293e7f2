import type { FetchedFile, FileContent } from '../core/file.ts';
import { MAX_ANCHOR_LENGTH } from '../core/record.ts';
import { printable } from './display.ts';
import { emphasisIn } from './emphasis.ts';
import { fileName } from './file-name.ts';
import { linksOf, MAX_LINKS } from './links.ts';
import { escapeText } from './model/inline-markdown.ts';
import { toMarkdown } from './model/markdown.ts';
import { readBlocks } from './model/read.ts';
import { toText } from './model/text.ts';
import type { Extracted } from './page.ts';
import { oneLine, plainText } from './text.ts';
import { find } from './tree.ts';
import { type View, viewOf } from './view.ts';

const MAX_TITLE_LENGTH = 300;

const tidy = (text: string | undefined) => text && printable(text.replace(/\r\n?/g, '\n')).trim();

export const viewOfFile = (url: string, { html = '' }: FileContent): View =>
  viewOf({ html: `<!doctype html><body>${html}`, url, encoding: 'utf-8', scripted: false });

/** A heading that opens the document. In a workbook it would only be the name of a sheet. */
function headingOf({ root, isUnshown }: View, text: string, contentType: string): string {
  const heading = /sheet|excel/.test(contentType) ? undefined : find(root, ({ tagName }) => /^h[12]$/.test(tagName));
  const words = heading ? plainText(heading, isUnshown) : '';
  return text.slice(0, MAX_TITLE_LENGTH).includes(words) ? words : '';
}

/** Anything but a web page, from what its reader made of it. All of its text is main text. */
export function extractFile(
  { url, headers, contentType }: Pick<FetchedFile, 'url' | 'headers' | 'contentType'>,
  content: FileContent,
): Extracted {
  const view = viewOfFile(url, content);
  const { root, resolve, isUnshown } = view;
  const shown = linksOf(root, resolve, isUnshown);
  const known = new Set([...shown.map((link) => link.url), ...(content.links ?? [])]);
  const entries = content.entries?.filter((entry) => !known.has(resolve(entry)?.href ?? ''));
  const blocks = readBlocks(view.landmarks.body ? [view.landmarks.body] : [], view);
  const text =
    tidy(content.text) ?? (content.html ? toText(blocks, { numbersItems: true }).text : tidy(content.markdown)) ?? '';
  const written = content.html && content.markdown === undefined ? toMarkdown(blocks) : undefined;
  const markdown = written?.markdown ?? tidy(content.markdown) ?? escapeText(text);
  const named = [...(content.links ?? []), ...(entries ?? [])].slice(0, MAX_LINKS).flatMap((link) => {
    const { url: href, text: words = '' } = typeof link === 'string' ? { url: link } : link;
    const target = resolve(href);
    return target ? { url: target.href, text: oneLine(words, MAX_ANCHOR_LENGTH) } : [];
  });
  const title =
    content.title?.trim() || headingOf(view, text, contentType) || fileName(url, headers['content-disposition']);
  return {
    title: oneLine(title, MAX_TITLE_LENGTH),
    text,
    markdown,
    fullText: text,
    places: written?.places,
    kind: 'document',
    emphasis: emphasisIn(root, isUnshown),
    isChosen: true,
    meta: content.meta,
    links: [...shown, ...named].slice(0, MAX_LINKS),
    media: [],
    metas: [],
  };
}
