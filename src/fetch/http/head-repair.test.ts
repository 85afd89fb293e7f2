import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repairHead } from './head-repair.ts';
import { createTidier } from './tidy-stream.ts';

const bytes = fc.uint8Array().map((array) => Buffer.from(array).toString('latin1'));
const fragment = fc.constantFrom(
  '\r\n',
  '\n',
  '\r',
  ':',
  ' ',
  '\t',
  'Content-Length:',
  'Transfer-Encoding:chunked',
  '5',
  'a',
);
const noise = fc.array(fc.oneof(fragment, fragment, bytes), { maxLength: 30 }).map((pieces) => pieces.join(''));

test('a repaired head is valid HTTP, and needs no more repair', () => {
  fc.assert(
    fc.property(noise, (text) => {
      const repaired = repairHead(`HTTP${text}`);
      fc.pre(repaired !== undefined);
      expect(repaired.head).toMatch(/^HTTP\/1\.1 \d{3} [\t -~\x80-\xff]*\r\n([!-9;-~]+: [\t -~\x80-\xff]*\r\n)*\r\n$/);
      expect(repairHead(repaired.head)).toEqual(repaired);
    }),
  );
});

test('chunks come through untouched, wherever packets end', () => {
  const chunks = fc.array(bytes.filter(Boolean));
  fc.assert(
    fc.property(chunks, fc.constantFrom('\n', '\r\n'), fc.integer({ min: 1, max: 40 }), (parts, eol, size) => {
      const frame = (end) => [...parts, ''].map((part) => part.length.toString(16) + end + part + end).join('');
      const response = `HTTP/1.0 200 OK${eol}Transfer-Encoding : Chunked${eol}${eol}${frame(eol)}`;
      const tidied = response.match(new RegExp(`.{1,${size}}`, 'gs')).map(createTidier());
      expect(tidied.join('')).toBe(`HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n${frame('\r\n')}`);
    }),
  );
});

test('any response is tidied, awaited or refused as not HTTP', () => {
  fc.assert(
    fc.property(noise, noise, (head, body) => {
      let outcome;
      try {
        outcome = createTidier()(`HTTP/1.1 200 ${head}\n\n${body}`);
      } catch (error) {
        outcome = error.code;
      }
      expect(outcome).toMatch(/^(HTTP\/1\.1 200|HPE_)/);
    }),
  );
});
