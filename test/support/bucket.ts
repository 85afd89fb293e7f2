// A SeaweedFS server on loopback, with a bucket in it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  ListObjectsV2Command,
  PutObjectCommand,
  S3Client,
} from '@aws-sdk/client-s3';
import { findTool } from './tools.ts';

export const weed = findTool('SeaweedFS', 'seaweedfs/bin/weed');

const credentials = { accessKeyId: 'hush-id', secretAccessKey: 'hush-secret' };

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

async function freePorts(count) {
  const servers = await Promise.all(Array.from({ length: count }, () => listening(createServer())));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

/** The product reaches it through a relay, which drops all connections while `isAway` is set. */
export async function startBucket() {
  const folder = mkdtempSync(join(tmpdir(), 'nephila-test-'));
  const ports = await freePorts(8);
  const portFlags = ['s3', 'master', 'volume', 'filer'].flatMap((part, at) => [
    `-${part}.port=${ports[2 * at]}`,
    `-${part}.port.grpc=${ports[2 * at + 1]}`,
  ]);
  const keys = { AWS_ACCESS_KEY_ID: credentials.accessKeyId, AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey };
  const flags = ['-ip=127.0.0.1', '-ip.bind=127.0.0.1', '-master.volumeSizeLimitMB=64', '-master.telemetry=false'];
  const server = spawn(weed, ['server', `-dir=${folder}`, ...flags, ...portFlags, '-s3', '-s3.port.iceberg=0'], {
    cwd: folder,
    env: { ...process.env, ...keys },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let log = '';
  server.stderr.on('data', (text) => (log += text));
  while (!/S3 API Server/.test(log)) {
    if (server.exitCode !== null) throw new Error(`SeaweedFS did not start: ${log.slice(-1000)}`);
    await sleep(100);
  }
  const endpoint = `http://127.0.0.1:${ports[0]}`;
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const client = new S3Client({ endpoint, credentials, region: 'us-east-1', forcePathStyle: true, maxAttempts: 10 });
  const Bucket = 'crawls';
  await client.send(new CreateBucketCommand({ Bucket }));
  // A new server makes one volume for its first write, and may refuse others for the 15 s until it makes the rest.
  await client.send(new PutObjectCommand({ Bucket, Key: 'first', Body: 'first' }));
  for (let tries = 0; tries < 300 && !/Registered Volume 2/.test(log); tries++) await sleep(100);

  function cutsNow() {
    if (!bucket.cut || bucket.bytes < bucket.cut.at) return false;
    Object.assign(bucket, { isAway: bucket.cut.staysAway, cut: undefined });
    return true;
  }
  const relay = await listening(
    createServer((near) => {
      const far = connect(ports[0], '127.0.0.1');
      for (const [from, to] of [
        [near, far],
        [far, near],
      ])
        from
          .on('data', ({ length }) => (bucket.bytes += length))
          .on('data', (bytes) => (bucket.isAway || cutsNow() ? from.destroy() : to.write(bytes)))
          .on('close', () => to.destroy())
          .on('error', () => {});
    }),
  );
  const bucket = {
    isAway: false,
    /** That have passed the relay. */
    bytes: 0,
    /** Drops the connection that brings `bytes` to `at`. */
    cut: undefined,
    env: { ...keys, AWS_ENDPOINT_URL: `http://127.0.0.1:${relay.address().port}`, AWS_EC2_METADATA_DISABLED: 'true' },
    keysUnder: async (Prefix) =>
      (await client.send(new ListObjectsV2Command({ Bucket, Prefix }))).Contents?.map(({ Key }) => Key) ?? [],
    put: (Key, Body) => client.send(new PutObjectCommand({ Bucket, Key, Body })),
    delete: (Key) => client.send(new DeleteObjectCommand({ Bucket, Key })),
    async close() {
      relay.close();
      server.kill('SIGKILL');
      await once(server, 'close');
      rmSync(folder, { recursive: true, force: true });
    },
  };
  return bucket;
}
