import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { S3 } from './s3.ts';

test('a bucket that goes away in the middle of a body is named as the cause', async () => {
  const server = createServer((_, response) => void response.writeHead(200, { 'content-length': 99 }).write('First'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  const env = { AWS_ENDPOINT_URL_S3: endpoint, AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'secret' };
  for (const [name, value] of Object.entries({ ...env, AWS_EC2_METADATA_DISABLED: 'true' })) vi.stubEnv(name, value);
  const { stream } = await new S3().open('s3://crawls/body');
  async function read() {
    for await (const _ of stream) server.closeAllConnections();
  }
  await expect(read()).rejects.toMatchObject({
    code: 'store-failed',
    message: 'cannot use the bucket crawls: ECONNRESET',
  });
});
