import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { digestOf } from '../src/export/warc/record.ts';
import { exported } from './support/exports.ts';
import { crawled } from './support/product.ts';
import { html, linksTo, redirectTo, serveSite } from './support/site.ts';

const PACKED = html('<p>压缩过的页面</p>');
const APP = html(`<main></main>${linksTo('#/one', '#/two')}
  <script>(onhashchange = () => document.querySelector('main').textContent = 'Drawn for ' + location.hash)()</script>`);

async function archivedSite() {
  const site = await serveSite({
    '/': {
      body: html(linksTo('/packed', '/old', '/app', '/missing')),
      headers: { 'set-cookie': 'id=hush-1', 'x-csrf-token': 'hush-2', 'x-name': 'caf\xe9' },
    },
    '/packed': { body: gzipSync(PACKED), headers: { 'content-encoding': 'gzip', 'transfer-encoding': 'chunked' } },
    '/old': redirectTo('/packed', 301),
    '/app': APP,
  });
  return { ...site, ...(await crawled(site.origin, { render: 'light', header: 'X-Key: hush-3' })) };
}

/** Reads an archive with warcio. `asWritten` leaves each block whole. */
async function read(bytes, asWritten = false) {
  const parser = new WARCParser([bytes], { parseHttp: !asWritten, keepHeadersCase: false });
  const records = [];
  for await (const record of parser) {
    const body = Buffer.from(await record.readFully(!asWritten));
    records.push({ record, body, type: record.warcType, url: record.warcTargetURI, offset: parser.offset });
  }
  return records;
}

test('a digest is SHA-1 in Base32', () => {
  expect(digestOf(new Uint8Array())).toBe('sha1:3I42H3S6NNFQ2MSVX7XZKYAYSCX5QBYJ');
});

test('headers agree with bodies, and digests with both', async () => {
  const { store, origin } = await archivedSite();
  const bytes = (await exported(store, 'crawl.warc')).bytes();
  const records = await read(bytes);
  expect(records[0].body.toString()).toMatch(/^software: nephila\/.*\r\nformat: WARC File Format 1\.1\r\n/);
  const packed = records.find(({ url }) => url === `${origin}/packed`);
  const { headers } = packed.record.httpHeaders;
  expect(packed.body.toString()).toBe(PACKED);
  expect([headers.get('content-encoding'), headers.get('transfer-encoding')].filter(Boolean)).toEqual([]);
  expect(headers.get('x-archive-orig-content-encoding')).toBe('gzip');

  const responses = records.filter(({ type }) => type === 'response');
  expect(responses).toHaveLength(3);
  for (const { record, body } of responses) {
    expect(record.httpHeaders.headers.get('content-length')).toBe(String(body.length));
    expect(record.warcPayloadDigest).toBe(digestOf(body));
  }
  for (const { record, body } of await read(bytes, true)) expect(record.warcBlockDigest).toBe(digestOf(body));
  expect(bytes.toString('latin1')).toContain('x-name: caf\xe9\r\n');
  expect(bytes.toString('latin1')).not.toContain('hush');
});

test("each route is a conversion of the app's one response", async () => {
  const { store, origin } = await archivedSite();
  const records = await read((await exported(store, 'crawl.warc')).bytes());
  const served = records.filter(({ type, url }) => type === 'response' && url.includes('/app'));
  expect(served.map(({ url, body }) => [url, body.toString()])).toEqual([[`${origin}/app`, APP]]);
  for (const route of ['#/one', '#/two']) {
    const { type, record, body } = records.find(({ url }) => url === `${origin}/app${route}`);
    expect([type, record.warcHeader('WARC-Refers-To')]).toEqual([
      'conversion',
      served[0].record.warcHeader('WARC-Record-ID'),
    ]);
    expect(body.toString()).toContain(`Drawn for ${route}`);
  }
});

test('a .gz archive can be read from any record on, and --all adds redirects and failures', async () => {
  const { store, origin } = await archivedSite();
  const bytes = (await exported(store, 'crawl.warc.gz', { all: true })).bytes();
  const records = await read(bytes);
  expect(new Set(records.map(({ offset }) => offset)).size).toBe(records.length);
  for (const [at, { offset }] of records.entries()) {
    const member = gunzipSync(bytes.subarray(offset, records[at + 1]?.offset)).toString();
    expect(member.match(/^WARC\/1\.1\r$/gm)).toHaveLength(1);
  }
  const at = (path) => records.find(({ url }) => url === origin + path);
  const { statusCode, headers } = at('/old').record.httpHeaders;
  expect([statusCode, headers.get('location')]).toEqual([301, '/packed']);
  expect([at('/missing').type, at('/missing').body.toString()]).toEqual([
    'metadata',
    expect.stringContaining('status: 404'),
  ]);
});
