// RTF's syntax (Rich Text Format 1.9.1): groups, control words, and bytes in the current font's code page.
export type Token =
  | { kind: 'open' | 'close' }
  | { kind: 'word'; name: string; value: number | undefined }
  /** As Latin-1, one character for each byte. */
  | { kind: 'bytes'; bytes: string };

export function* tokensOf(source: string): Generator<Token> {
  const next = /([{}])|\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([^\\{}\r\n]+)|[\r\n]+/sy;
  for (let match = next.exec(source); match; match = next.exec(source)) {
    const [, brace, name, digits, hex, symbol, bytes] = match;
    if (brace) yield { kind: brace === '{' ? 'open' : 'close' };
    else if (name === 'bin') next.lastIndex += Math.max(Number(digits ?? 0), 0);
    else if (name) yield { kind: 'word', name, value: digits === undefined ? undefined : Number(digits) };
    else if (hex) yield { kind: 'bytes', bytes: String.fromCharCode(Number.parseInt(hex, 16)) };
    else if (bytes) yield { kind: 'bytes', bytes };
    else if (symbol && '\\{}'.includes(symbol)) yield { kind: 'bytes', bytes: symbol };
    else if (symbol) yield { kind: 'word', name: /[\r\n]/.test(symbol) ? 'par' : symbol, value: undefined };
  }
}
