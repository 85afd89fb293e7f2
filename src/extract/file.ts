import { printable } from './display.ts';
import { escapeText } from './markdown/inline.ts';
import type { Extracted } from './page.ts';
import { oneLine } from './text.ts';

function fileName(url: string): string {
  const name = new URL(url).pathname.split('/').at(-1) ?? '';
  try {
    return decodeURIComponent(name);
  } catch {
    return name;
  }
}

/** Anything but HTML: it is known by its file name, and by its content where that is text. */
export function extractFile(url: string, contentType: string, content = ''): Extracted {
  const text = printable(content.replace(/\r\n?/g, '\n')).trim();
  const isMarkdown = contentType === 'text/markdown' || /\.(md|markdown)$/i.test(fileName(url));
  const markdown = isMarkdown ? text : escapeText(text);
  const title = oneLine(fileName(url), 300);
  return { title, text, markdown, fullText: text, links: [], media: [], metas: [], hasScripts: false };
}
