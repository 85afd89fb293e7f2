import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { evaluate, jobFor, plainNetwork, render } from '../../../test/support/light.ts';
import { latch } from '../../../test/support/product.ts';
import { html, serveSite, textReply } from '../../../test/support/site.ts';
import { jailedCommand } from '../../base/confine/command.ts';
import { fromPs } from '../../base/confine/usage.ts';
import { packageFile } from '../../base/package.ts';
import { createLightRenderer } from './index.ts';
import { COSTLY_PAGES } from './limits.ts';
import { SANDBOX } from './program.ts';

const script = (code) => html(`static<script>${code}</script>`);
const WRITES = script(`document.write(' and scripted')`);
const FETCHES = script(`fetch('/data').then((r) => r.text()).then((text) => document.body.append(text))`);

function ownRenderer(processes = 1) {
  const renderer = createLightRenderer({ processes });
  onTestFinished(() => renderer.close());
  return renderer;
}

function processTable() {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,state=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n');
  return lines
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, program, ...rest]) => ({
      pid: +pid,
      parent: +parent,
      state,
      program,
      last: rest.at(-1),
    }));
}

/** The sandbox processes that descend from a process. */
function sandboxesOf(ancestor) {
  const table = processTable();
  const descends = (row) => row && (row.parent === ancestor || descends(table.find(({ pid }) => pid === row.parent)));
  return table
    .filter((row) => row.program === process.execPath && row.last?.endsWith('sandbox.cjs') && descends(row))
    .map(({ pid }) => pid);
}
const isRunning = (wanted) => processTable().some(({ pid, state }) => pid === wanted && !state.startsWith('Z'));

describe('a page', () => {
  test('leaves nothing behind for the next', async () => {
    const code = `const dirty = [window.mark, [].mark, document.body.mark].some(Boolean); window.mark = Array.prototype.mark = Node.prototype.mark = 1; return dirty`;
    expect([await evaluate(code), await evaluate(code)]).toEqual([false, false]);
  });

  test("holds only objects of its own realm, and none of Node's names", async () => {
    const code = `const caught = (work) => Promise.resolve().then(work).catch((error) => error), loading = import('/gone.js');
      Error.prepareStackTrace = (_error, frames) => frames; const frames = new Error().stack; delete Error.prepareStackTrace;
      const values = [window, fetch, loading, await caught(() => loading), await caught(() => eval('import("bare")')), await fetch('/gone'),
        await caught(() => WebAssembly.compileStreaming(1)), await caught(() => new URL('')), await caught(() => atob('a')),
        new TextEncoder().encode('a').buffer, frames, ...frames, ...frames.flatMap((frame) => [frame.getThis() ?? {}, frame.getFunction() ?? {}])];
      return [values.map((value, index) => value instanceof Object || index).filter((own) => own !== true), typeof process, typeof require, typeof Buffer];`;
    expect(await evaluate(code)).toEqual([[], 'undefined', 'undefined', 'undefined']);
  });

  test('that overflows its stack inside the bridge gets an error of its own', async () => {
    const code = `let own = 0, foreign = 0;
      (function dive() { try { dive(); } catch {} if (own < 50) try { btoa('a'); new URL('http://a/' + own); } catch (error) { error instanceof Error ? own++ : foreign++; } })();
      return [own > 0, foreign];`;
    expect(await evaluate(code)).toEqual([true, 0]);
  });

  test.each([
    ['a loop', 'for (;;);'],
    ['a loop of promises', '(async () => { for (;;) await 0; })()'],
  ])('is stopped in %s, and its neighbour is run again', async (_name, code) => {
    const renderer = ownRenderer();
    const asked = latch();
    const routes = { '/data': (_request, _response, times) => (times === 1 ? asked.open() : textReply(' and data')) };
    const neighbour = render(FETCHES, routes, { renderer });
    await asked.opened;
    const page = await render(script(code), {}, { renderer, scriptTimeoutMs: 200 });
    expect([page.html, page.warnings]).toEqual([
      undefined,
      [{ code: 'script-timeout', detail: expect.stringContaining('0.2 s') }],
    ]);
    expect(await neighbour).toMatchObject({ text: 'static and data', warnings: [] });
  });

  test('that runs out of time between tasks keeps what it has built', async () => {
    const code = `document.write(' and scripted'); setInterval(() => { for (let n = 0; n < 2e6; n++); })`;
    const page = await render(script(code), {}, { scriptTimeoutMs: 300 });
    expect(page).toMatchObject({ text: 'static and scripted', warnings: [{ code: 'script-timeout' }] });
  });

  test('is not charged for waiting, even in a synchronous request', async () => {
    const routes = { '/data': () => new Promise((resolve) => setTimeout(resolve, 2000, textReply(' and data'))) };
    const code = `const x = new XMLHttpRequest(); x.open('GET', '/data', false); x.send(); document.write(x.responseText)`;
    expect(await render(script(code), routes, { scriptTimeoutMs: 300 })).toMatchObject({
      text: 'static and data',
      warnings: [],
    });
  });

  // Both stop by themselves at 1.6 GB, should the limits fail.
  test.each([
    ['the heap', 'new Array(1e6).fill(1.5)'],
    ['buffers', 'new Uint8Array(8e6).fill(1)'],
  ])('is stopped when it fills %s', async (_name, block) => {
    const renderer = ownRenderer();
    const code = `const kept = []; for (let n = 0; n < 200; n++) kept.push(${block}); for (;;);`;
    expect((await render(script(code), {}, { renderer })).warnings).toMatchObject([{ code: 'script-memory' }]);
    expect((await render(WRITES, {}, { renderer })).text).toBe('static and scripted');
  });

  test('can be abandoned', async () => {
    const controller = new AbortController();
    const routes = { '/data': () => controller.abort(new Error('enough')) };
    await expect(render(FETCHES, routes, { signal: controller.signal })).rejects.toThrow('enough');
    expect((await render(WRITES)).text).toBe('static and scripted');
  });
});

describe.skipIf(process.platform === 'win32')('the pool', () => {
  test('runs pages one at a time after a costly one, unless they wait, until 8 have been cheap', async () => {
    const renderer = ownRenderer();
    await render(script('for (;;);'), {}, { renderer, scriptTimeoutMs: COSTLY_PAGES.cpuMs });
    async function mostAtOnce(count) {
      let [open, most] = [0, 0];
      const close = () => {
        open--;
        return [];
      };
      const openNetwork = () => {
        most = Math.max(most, ++open);
        return { ...plainNetwork(''), close };
      };
      await Promise.all(
        Array.from({ length: count }, () => renderer.render(jobFor('http://a', WRITES, { openNetwork }))),
      );
      return most;
    }
    const both = latch();
    let waiting = 0;
    const data = () => {
      if (++waiting === 2) both.open();
      return both.opened.then(() => textReply('!'));
    };
    await Promise.all([1, 2].map(() => render(FETCHES, { '/data': data }, { renderer })));
    expect([await mostAtOnce(6), await mostAtOnce(3)]).toEqual([1, 3]);
  });

  test('lets 16 pages wait at once in one process', async () => {
    const all = latch();
    let waiting = 0;
    const data = () => {
      if (++waiting === 16) all.open();
      return all.opened.then(() => textReply('!'));
    };
    const pages = await Promise.all(Array.from({ length: 16 }, () => render(FETCHES, { '/data': data })));
    expect(pages.map(({ text }) => text)).toEqual(Array(16).fill('static!'));
  });

  test('starts a process only when needed, one for each isolation key, and leaves none behind', async () => {
    const before = sandboxesOf(process.pid);
    const added = () => sandboxesOf(process.pid).filter((pid) => !before.includes(pid));
    const renderer = ownRenderer(4);
    const counts = [added().length];
    for (const isolation of ['a', 'a', 'b']) {
      await render(WRITES, {}, { renderer, isolation });
      counts.push(added().length);
    }
    expect(counts).toEqual([0, 1, 1, 2]);
    const pids = added();
    expect((await fromPs(pids[0])).resident).toBeGreaterThan(10e6);
    await renderer.close();
    expect(pids.filter(isRunning)).toEqual([]);
  });

  test('runs a page again when its process is killed from outside', async () => {
    const before = sandboxesOf(process.pid);
    const renderer = ownRenderer();
    await render(WRITES, {}, { renderer });
    const [pid] = sandboxesOf(process.pid).filter((each) => !before.includes(each));
    const routes = {
      '/data': (_request, _response, times) => (times === 1 ? void process.kill(pid, 'SIGKILL') : textReply('!')),
    };
    expect(await render(FETCHES, routes, { renderer })).toMatchObject({ text: 'static!', warnings: [] });
  });

  test.runIf(process.platform === 'linux')(
    'does without a bubblewrap that fails, and passes on no environment',
    async () => {
      const folder = mkdtempSync(join(tmpdir(), 'nephila-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      writeFileSync(join(folder, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
      const before = sandboxesOf(process.pid);
      vi.stubEnv('PATH', folder);
      const renderer = ownRenderer();
      vi.unstubAllEnvs();
      expect((await render(WRITES, {}, { renderer })).text).toBe('static and scripted');
      const [pid] = sandboxesOf(process.pid).filter((each) => !before.includes(each));
      expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toMatch(/\b(PATH|HOME|VITEST)=/);
    },
  );

  test('runs pages though Node refuses one of its V8 flags', async () => {
    SANDBOX.tuning.push('--no-such-v8-flag');
    onTestFinished(() => void SANDBOX.tuning.pop());
    expect((await render(WRITES, {}, { renderer: ownRenderer() })).text).toBe('static and scripted');
  });

  test('has no network under bubblewrap', async ({ skip }) => {
    const [bwrap] = jailedCommand(SANDBOX) ?? [];
    const works =
      bwrap && (await once(spawn(bwrap, ['--unshare-all', '--ro-bind', '/', '/', 'true']), 'exit'))[0] === 0;
    // Containers often forbid the namespaces that it needs, so even CI may be without it.
    if (!works) skip('bubblewrap is missing or cannot make namespaces here');
    await render(WRITES);
    const networks = sandboxesOf(process.pid).map((pid) => readlinkSync(`/proc/${pid}/ns/net`));
    expect(networks).not.toEqual([]);
    expect(networks).not.toContain(readlinkSync('/proc/self/ns/net'));
  });

  describe.each([
    ['as installed', process.env.PATH],
    ['without bubblewrap', ''],
  ])('%s', (_name, PATH) => {
    /** A program that renders one page and prints its text. */
    async function startCrawler(markup, routes) {
      const site = await serveSite({ '/': markup, ...routes });
      const program = `import { get } from ${JSON.stringify(packageFile('dist/index.js'))};
        process.on('SIGINT', () => {});
        console.log((await get('${site.origin}/', { render: 'light', scriptTimeout: '50s' })).fullText);`;
      const crawler = spawn(process.execPath, ['--input-type=module', '-e', program], {
        env: { PATH },
        detached: true,
      });
      onTestFinished(() => void crawler.kill('SIGKILL'));
      return { crawler, site };
    }

    test('a spinning process ends when the crawler is killed', async () => {
      const asked = latch();
      const code = `const x = new XMLHttpRequest(); x.open('GET', '/data', false); x.send(); for (;;);`;
      const { crawler } = await startCrawler(script(code), { '/data': () => asked.open() ?? textReply('') });
      await asked.opened;
      const [pid] = sandboxesOf(crawler.pid);
      await vi.waitFor(async () => expect((await fromPs(pid)).asleep).toBe(false), 60_000);
      crawler.kill('SIGKILL');
      await vi.waitFor(() => expect(isRunning(pid)).toBe(false), 60_000);
    });

    test('Ctrl-C does not reach a page in progress', async () => {
      const data = () => process.kill(-crawler.pid, 'SIGINT') && textReply(' and data');
      const { crawler, site } = await startCrawler(FETCHES, { '/data': data });
      const [output] = await once(crawler.stdout, 'data');
      expect([`${output}`.trim(), site.timesAsked('/data')]).toEqual(['static and data', 1]);
    });
  });
});
