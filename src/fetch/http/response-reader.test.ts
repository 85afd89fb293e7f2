import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BadRequest, requestHead } from './request-head.ts';
import { BadResponse, ResponseReader } from './response-reader.ts';

const bytes = fc.uint8Array().map((array) => Buffer.from(array).toString('latin1'));
const fragment = fc.constantFrom(
  ...['\r\n', '\n', '\r', ':', ' ', '\t', ',', 'Content-Length:', 'Transfer-Encoding:chunked', '5', '0', 'a'],
);
const noise = fc.array(fc.oneof(fragment, fragment, bytes), { maxLength: 30 }).map((pieces) => pieces.join(''));
const packetSize = fc.integer({ min: 1, max: 40 });

function read(response, size = Infinity, expected = {}) {
  const seen = { head: undefined, body: '' };
  const reader = new ResponseReader(
    { hasBody: true, mayLackHead: true, ...expected },
    { onHead: (head) => (seen.head = head), onBody: (piece) => (seen.body += piece.toString('latin1')) },
  );
  try {
    for (let at = 0; at < response.length; at += size)
      reader.push(Buffer.from(response.slice(at, at + size), 'latin1'));
  } catch (error) {
    if (error instanceof BadResponse) return { refused: true };
    throw error;
  }
  return { ...seen, isDone: reader.isDone, isClean: reader.leavesConnectionClean };
}

test('chunks come through untouched, wherever packets end', () => {
  fc.assert(
    fc.property(fc.array(bytes.filter(Boolean)), fc.constantFrom('\n', '\r\n'), packetSize, (parts, eol, size) => {
      const chunks = [...parts, ''].map((part) => part.length.toString(16) + eol + part + eol).join('');
      const response = `HTTP/1.0 200 OK${eol}Transfer-Encoding : Chunked${eol}${eol}${chunks}`;
      expect(read(response, size)).toMatchObject({ body: parts.join(''), isDone: true });
    }),
  );
});

test('any response is read alike wherever packets end, and its headers could be sent on', () => {
  fc.assert(
    fc.property(noise, noise, packetSize, (head, body, size) => {
      const response = `HTTP/1.1 200 ${head}\n\n${body}`;
      const { isClean: _, ...whole } = read(response);
      expect(read(response, size)).toMatchObject(whole);
      if (!whole.refused) expect(requestHead({ method: 'GET', target: '/', ...whole.head })).toMatch(/^GET/);
    }),
  );
});

const OK = 'HTTP/1.1 200 OK\r\n';
const [COUNTED, CHUNKED] = ['Content-Length: 2\r\n\r\nok', 'Transfer-Encoding: chunked\r\n\r\n2\r\nok\r\n0\r\n'];

test.each([
  ['a length', OK + COUNTED, true],
  ['chunks', `${OK}${CHUNKED}\r\n`, true],
  ['a 304 that gives a length', 'HTTP/1.1 304 Not Modified\r\nContent-Length: 9\r\n\r\n', true],
  ['a 205 that gives no length', 'HTTP/1.1 205 Reset Content\r\n\r\n', false],
  ['HTTP/1.0 that offers it', `HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n${COUNTED}`, true],
  ['HTTP/1.0', `HTTP/1.0 200 OK\r\n${COUNTED}`, false],
  ['a server that will close', `${OK}Connection: close\r\n${COUNTED}`, false],
  ['a byte too many', `${OK}${COUNTED}!`, false],
  ['chunks whose last line is still to come', OK + CHUNKED, false],
  ['trailers', `${OK}${CHUNKED}A: b\r\n\r\n`, false],
  ['both a length and chunks', `${OK}Content-Length: 2\r\n${CHUNKED}\r\n`, false],
])('whether the connection may be used again after %s', (_, response, isClean) => {
  expect(read(response)).toMatchObject({ isDone: true, isClean });
});

test('the answer to a HEAD ends with its head', () => {
  expect(read(`${OK}Content-Length: 9\r\n\r\n`, 7, { hasBody: false })).toMatchObject({ body: '', isClean: true });
});

test('informational answers without end are refused', () => {
  expect(read('HTTP/1.1 100 Continue\r\n\r\n'.repeat(12_000))).toEqual({ refused: true });
});

test("a header's last byte stays, though it looks like a space", () => {
  expect(read(`${OK}Location: /voil\xc3\xa0 \r\n\r\n`).head.headers.location).toBe('/voil\xc3\xa0');
});

test('no part of a request can add a line to it', () => {
  const part = fc.oneof(noise, fc.constant('a'), fc.string({ unit: 'grapheme' }));
  fc.assert(
    fc.property(part, part, part, part, (method, target, name, value) => {
      let head;
      try {
        head = requestHead({ method, target, headers: { [name]: value, connection: 'close' } });
      } catch (error) {
        expect(error).toBeInstanceOf(BadRequest);
        return;
      }
      expect(Buffer.from(head, 'latin1').toString('latin1')).toMatch(/^\S+ \S* HTTP\/1\.1\r\n(.+\r\n){1,2}\r\n$/);
    }),
  );
});
