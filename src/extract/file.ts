import { decodeText } from '../encoding/index.ts';
import { printable } from './display.ts';
import { escapeText } from './markdown/inline.ts';
import type { Extracted } from './page.ts';
import { oneLine } from './text.ts';

function fileName(url: string): string {
  const name = new URL(url).pathname.split('/').at(-1) ?? '';
  try {
    return decodeURIComponent(name);
  } catch {
    // A name in an older encoding, as FTP servers have them.
    const bytes = name.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
    return decodeText(Buffer.from(bytes, 'latin1')).text;
  }
}

/** Anything but HTML: it is known by its file name, and by its content where that is text. */
export function extractFile(url: string, contentType: string, content = ''): Extracted {
  const text = printable(content.replace(/\r\n?/g, '\n')).trim();
  const isMarkdown = contentType === 'text/markdown' || /\.(md|markdown)$/i.test(fileName(url));
  const markdown = isMarkdown ? text : escapeText(text);
  const title = oneLine(fileName(url), 300);
  return { title, text, markdown, fullText: text, links: [], media: [], metas: [] };
}
