import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { S3 } from './s3.ts';

const [OBJECT, BODY] = ['s3://crawls/body', 'The kiln is fired for three days and three nights.'];

/** Each of its answers breaks off after as many bytes as `lengthAt` gives for that place in the body. */
async function breakingBucket(lengthAt, { takesRanges = true } = {}) {
  const server = createServer(({ headers, socket }, response) => {
    const from = takesRanges ? Number(/\d+/.exec(headers.range)?.[0] ?? 0) : 0;
    const range = from > 0 && { 'content-range': `bytes ${from}-${BODY.length - 1}/${BODY.length}` };
    response.writeHead(range ? 206 : 200, { 'content-length': BODY.length - from, ...range }).flushHeaders();
    response.write(BODY.slice(from, from + lengthAt(from)));
    socket.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const env = { AWS_ENDPOINT_URL_S3: endpoint, AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' };
  for (const [name, value] of Object.entries({ ...env, AWS_EC2_METADATA_DISABLED: 'true' })) vi.stubEnv(name, value);
  return new S3();
}

test('a body that breaks off goes on where it was', async () => {
  const s3 = await breakingBucket(() => 7);
  expect(await text((await s3.open(OBJECT)).stream)).toBe(BODY);
  expect(Buffer.from(await s3.get(OBJECT)).toString()).toBe(BODY);
});

test.each([
  ['gets no further', (from) => (from === 0 ? 7 : 0), {}],
  ['takes no ranges', () => 7, { takesRanges: false }],
])('a bucket that breaks off and %s is named as the cause', async (_, lengthAt, options) => {
  const s3 = await breakingBucket(lengthAt, options);
  const failure = { code: 'store-failed', message: 'cannot use the bucket crawls: ECONNRESET' };
  await expect(text((await s3.open(OBJECT)).stream)).rejects.toMatchObject(failure);
  await expect(s3.get(OBJECT)).rejects.toMatchObject(failure);
});
