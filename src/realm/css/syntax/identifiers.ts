// https://drafts.csswg.org/css-syntax/#consume-escaped-code-point and https://drafts.csswg.org/cssom/#serialize-an-identifier
const ESCAPE = /\\(?:([\da-f]{1,6})(?:\r\n|[ \t\n\f\r])?|(\r\n|[\n\f\r])|([\s\S])|$)/gi;

export function unescapeCss(text: string): string {
  if (!text.includes('\\')) return text;
  return text.replace(ESCAPE, (_, hex?: string, newline?: string, character?: string) => {
    if (hex === undefined) return newline ? '' : (character ?? '\ufffd');
    const code = Number.parseInt(hex, 16);
    return code === 0 || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? '\ufffd' : String.fromCodePoint(code);
  });
}

export function escapeIdentifier(text: string): string {
  if (text === '-') return '\\-';
  return text.replace(/[^\w\x80-\uffff-]|(?<=^-?)\d/g, (character) => {
    const code = character.charCodeAt(0);
    if (code === 0) return '\ufffd';
    return code < 0x20 || code === 0x7f || /\d/.test(character) ? `\\${code.toString(16)} ` : `\\${character}`;
  });
}
