// The URLs in a style sheet: https://drafts.csswg.org/css-syntax/#tokenization
import { decodeText } from '../base/encoding/index.ts';

const inside = (closers: string) => String.raw`([^${closers}\\]*(?:\\(?:[\da-f]{1,6}\s?|[^])[^${closers}\\]*)*)`;
const STRING = `"${inside('"\\n')}"?|'${inside("'\\n")}'?`;
const TOKEN = new RegExp(
  String.raw`/\*[^]*?(?:\*/|$)|@namespace[^;]*|(url\(\s*)(?:${STRING}|${inside(String.raw`\s"'()`)})|${STRING}|@import|image-set\(|(?<![\w-])--[\w-]{1,100}\s?:|[();{]|\\[^]`,
  'gi',
);
const CHARSET = /^@charset "([^"]{1,40})";/;

const unescaped = (text: string) =>
  text.replace(/\\(?:([\da-f]{1,6})\s?|\n|([^\n]))/gi, (_, hex?: string, other = '') =>
    hex ? String.fromCodePoint(Math.min(Number.parseInt(hex, 16), 0x10ffff)) : other,
  );

/** Puts what `replace` gives in place of each URL that leads out of the sheet. */
export function mapCssUrls(
  css: string,
  replace: (href: string, isImport: boolean, isInVariable: boolean) => string,
): string {
  let isImport = false;
  let isInVariable = false;
  let depth = 0;
  /** The depth at which strings are URLs. */
  let imageSet = -1;
  return css.replace(TOKEN, (token, opening: string | undefined, ...groups) => {
    const typed: string | undefined = groups.slice(0, 5).find((group) => group !== undefined);
    if (typed === undefined) {
      if (token === ')' && depth-- === imageSet) imageSet = -1;
      else if (token === '(') depth++;
      else if (/^image-set/i.test(token)) imageSet = ++depth;
      else if (token.startsWith('--')) isInVariable = true;
      else if (/^[;{@]/.test(token))
        [isImport, isInVariable, imageSet, depth] = [/^@import/i.test(token), false, -1, 0];
      return token;
    }
    const [isUrl, imports] = [opening !== undefined || isImport || depth === imageSet, isImport];
    isImport = false;
    if (opening) depth++;
    if (!isUrl || /^\s*(data:|#|$)/i.test(typed)) return token;
    const href = replace(unescaped(typed).trim(), imports, isInVariable);
    return `${opening ?? ''}"${href.replace(/["\\<\n]/g, encodeURIComponent)}"`;
  });
}

/** A sheet's text, without the rule that names its encoding. */
export function decodeCss(body: Uint8Array, contentType: string | undefined): string {
  const fallback = CHARSET.exec(Buffer.from(body.subarray(0, 64)).toString('latin1'))?.[1];
  return decodeText(body, { contentType, fallback }).text.replace(CHARSET, '');
}
