// `npm run bench -- start [RUNS]`: how long short commands take, beside Node's own start.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { printTable, sizeArgument } from './contest.mjs';
import { CLI } from './crawlers.mjs';

const runs = sizeArgument(0, 21, 'start [RUNS]');

const server = createServer(({ url }, response) => {
  response.writeHead(url === '/' ? 200 : 404, { 'content-type': 'text/html' });
  response.end('<!doctype html><p>Served</p><script>document.write("Written")</script>');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const get = [CLI, 'get', `http://127.0.0.1:${server.address().port}/`];

const COMMANDS = [
  { name: 'Node alone', args: ['-p', '"Ready"'], proof: 'Ready' },
  { name: '`--help`', args: [CLI, '--help'], proof: 'Usage' },
  { name: '`get --render never`', args: [...get, '--render', 'never'], proof: 'Served' },
  { name: '`get --render light`', args: [...get, '--render', 'light'], proof: 'Written' },
];

const times = COMMANDS.map(() => []);
for (let run = 0; run < runs; run++) {
  for (const [at, { name, args, proof }] of COMMANDS.entries()) {
    const began = performance.now();
    const { stdout } = await promisify(execFile)(process.execPath, args);
    times[at].push(performance.now() - began);
    if (!stdout.includes(proof)) throw new Error(`${name} did not print "${proof}"`);
  }
}
server.close();

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const rows = COMMANDS.map(({ name }, at) => [name, median(times[at]).toFixed(0)]);
printTable(`The median of ${runs} runs`, ['Command', 'Milliseconds'], rows);
