const spare = Buffer.allocUnsafeSlow(1024 * 1024);

/** V8 has a dozen kinds of string, and must ask which it has at every character. The next call overwrites the result. */
export function codesOf(text: string): Uint16Array {
  const room = 2 * text.length <= spare.length ? spare : Buffer.allocUnsafeSlow(2 * text.length);
  room.write(text, 'utf16le');
  return new Uint16Array(room.buffer, 0, text.length);
}
