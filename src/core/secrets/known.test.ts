import { expect, test } from 'vitest';
import { createRedactor } from './known.ts';

const redactorOf = (...secrets) =>
  createRedactor(
    () => secrets,
    (hostname) => hostname === 'own.test',
  );
const VALUE = 'a/b+"c <d>&é7x9Q=';

test.each([
  VALUE,
  encodeURIComponent(VALUE),
  encodeURIComponent(encodeURIComponent(VALUE)),
  new URLSearchParams({ v: VALUE }).toString().slice(2),
  'a&#x2F;b&#43;&quot;c &lt;d&gt;&amp;&eacute;7x9Q&#061;',
  String.raw`a\/b\u002B\"c \x3cd\u003e\u0026\u00e97x9Q=`,
  JSON.stringify(JSON.stringify(VALUE).slice(1, -1)).slice(1, -1),
])('a secret is found as %s', (form) => {
  const redactor = redactorOf({ value: VALUE });
  expect(redactor.text(`a ${form} b`)).toBe('a REDACTED b');
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect(Buffer.from(redactor.bytes(Buffer.from(`\ufeff罐 ${form}`, encoding))).toString(encoding)).toBe(
      '\ufeff罐 REDACTED',
    );
});

test.each([
  ['gbk', '密码丂7x9Q', '\xc3\xdc\xc2\xeb\x81\x407x9Q', '%C3%DC%C2%EB%81@7x9Q'],
  ['big5', '密碼7x9Q', '\xb1\x4b\xbd\x587x9Q', '%B1K%BDX7x9Q'],
  ['iso-2022-jp', '秘密7x9Q', '\x1b$BHkL)\x1b(B7x9Q', '%94%E9%96%A77x9Q'],
  ['macintosh', 'clé7x9Q', 'cl\x8e7x9Q', 'cl%8E7x9Q'],
  ['windows-1251', 'ключ7x9Q', '\xea\xeb\xfe\xf77x9Q', '%EA%EB%FE%F77x9Q'],
])('a secret is found in a body in %s', (encoding, value, raw, inUrl) => {
  expect(new TextDecoder(encoding).decode(Buffer.from(raw, 'latin1'))).toBe(value);
  const redacted = redactorOf({ value }).bytes(Buffer.from(`<p>${raw} ${inUrl} \xb9\xde7x9Q`, 'latin1'));
  expect(Buffer.from(redacted).toString('latin1')).toBe('<p>REDACTED REDACTED \xb9\xde7x9Q');
});

test('a word is a secret only after its name', () => {
  const { text } = redactorOf({ value: 'kiln', after: ['password', 'ada', 'Bearer '] });
  expect(text('A kiln. Password: kiln, "password":"kiln", ada:kiln, bearer kiln, canada: kiln, password: kilns')).toBe(
    'A kiln. Password: REDACTED, "password":"REDACTED", ada:REDACTED, bearer REDACTED, canada: kiln, password: kilns',
  );
});

test("only the site's own URLs keep a secret under a telling name, or what may be an id", () => {
  const { text, code } = redactorOf({ value: 'k7e9y2Qa1' }, { value: 'i7d9x2Qa1', mayBeId: true });
  const kept = '/a?token=k7e9y2Qa1 https://own.test/projects/i7d9x2Qa1';
  expect(text(kept)).toBe(kept);
  expect(code(kept)).not.toContain('Qa1');
  expect(text('/a?u=k7e9y2Qa1 /k7e9y2Qa1/a //far.test/?token=k7e9y2Qa1 a=1;sid=k7e9y2Qa1 i7d9x2Qa1')).not.toContain(
    'Qa1',
  );
});

test('a secret that is made of words stays inside longer ones, but not after an escape or a wide character', () => {
  const { text, bytes } = redactorOf({ value: 'open-kiln' });
  expect(text(String.raw`reopen-kiln open-kilns open-kiln %20open-kiln \nopen-kiln \u003eopen-kiln`)).toBe(
    String.raw`reopen-kiln open-kilns REDACTED %20REDACTED \nREDACTED \u003eREDACTED`,
  );
  const inGbk = (rest) => Buffer.from(`\xb9\xde\x81\x41${rest}\x81\x5c`, 'latin1');
  expect(Buffer.from(bytes(inGbk('open-kiln')))).toEqual(inGbk('REDACTED'));
});

test('a relative link keeps what may be an id', () => {
  const { text } = redactorOf({ value: 'i7d9x2Qa1', mayBeId: true });
  expect(text('<a href="of-i7d9x2Qa1.html" title="i7d9x2Qa1">')).toBe('<a href="of-i7d9x2Qa1.html" title="REDACTED">');
});
