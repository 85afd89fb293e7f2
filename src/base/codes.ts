const spare = Buffer.allocUnsafeSlow(1024 * 1024);

/**
 * A text's code units, and after them those of `end`, at which a loop can stop. V8 has a dozen kinds of string, and must
 * ask which it has at every character. The next call overwrites the result.
 */
export function codesOf(text: string, end = ''): Uint16Array {
  const length = text.length + end.length;
  const room = 2 * length <= spare.length ? spare : Buffer.allocUnsafeSlow(2 * length);
  room.write(text, 'utf16le');
  const codes = new Uint16Array(room.buffer, 0, length);
  for (let at = 0; at < end.length; at++) codes[text.length + at] = end.charCodeAt(at);
  return codes;
}
