import { VOID } from '../dom/index.ts';

/** XHTML goes through the HTML parser, with the two habits that would mislead it spelled out. */
export const xhtmlAsHtml = (markup: string): string =>
  markup
    .replace(/(<script\b[^<>]*>\s*)<!\[CDATA\[([^<\]]*(?:(?:<(?!script)|\](?!\]>))[^<\]]*)*)\]\]>/g, '$1$2')
    .replace(/<([a-z][a-z\d]*)(\s[^<>]*)?\/>/g, (tag, name, rest = '') =>
      VOID.test(name) ? tag : `<${name}${rest}></${name}>`,
    );
