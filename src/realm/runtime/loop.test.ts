import { expect, test } from 'vitest';
import { evaluate, render } from '../../../test/support/light.ts';
import { html, textReply } from '../../../test/support/site.ts';

const run = (code, routes?) => render(html(`<p id="out">static</p><script>${code}</script>`), routes);

test('microtasks, messages, timers and frames run in the order of a browser', async () => {
  const code = `const order = [], log = (what) => () => order.push(what), { port1, port2 } = new MessageChannel();
    setTimeout(log('later'), 100); requestAnimationFrame(log('frame')); setTimeout(log('timer'));
    clearTimeout(setTimeout(log('cleared'))); cancelAnimationFrame(requestAnimationFrame(log('cancelled')));
    port1.onmessage = log('message'); port2.postMessage(0); queueMicrotask(log('micro'));
    await new Promise((resolve) => setTimeout(resolve, 200));
    return order.join(' ');`;
  expect(await evaluate(code)).toBe('micro message timer frame later');
});

test('the clocks move with the timers, and a busy wait ends', async () => {
  const code = `const start = [Date.now(), performance.now()];
    await new Promise((resolve) => setTimeout(resolve, 9000));
    for (const end = Date.now() + 100; new Date() < end; );
    return [Date.now() - start[0], performance.now() - start[1]].map((ms) => Math.round(ms / 100));`;
  expect(await evaluate(code)).toEqual([91, 91]);
});

test('a time-out does not beat a slow answer', async () => {
  const routes = { '/slow': () => new Promise((resolve) => setTimeout(resolve, 200, textReply('answer'))) };
  const code = `return Promise.race([fetch('/slow').then((r) => r.text()), new Promise((resolve) => setTimeout(resolve, 100, 'late'))])`;
  expect(await evaluate(code, { routes })).toBe('answer');
});

test("a session's time-out never fires", async () => {
  const page = await run(`const end = () => { out.remove(); location = '/login'; };
    setTimeout(end, 60000); let left = 120; setInterval(() => --left || end(), 1000);`);
  expect(page).toMatchObject({ text: 'static', navigations: [], warnings: [] });
});

test.each([
  ['a clock', `setInterval(() => { out.title = ++n; out.textContent = new Date().toISOString(); }, 1000)`, 20],
  ['a carousel', `setInterval(() => { out.title = ++n; out.textContent = 'abc'[n % 3]; }, 3000)`, 12],
  ['an animation', `(function draw() { out.title = ++n; requestAnimationFrame(draw); })()`, 120],
  ['a loop of messages', `onmessage = () => { out.title = ++n; postMessage(0); }; postMessage(0)`, 1200],
  ['a poller', `setInterval(() => fetch('/poll?t=' + Date.now()).then(() => { out.title = ++n; }), 300)`, 10],
  ['a poller with no timer', `(async () => { for (;;) { await fetch('/poll'); out.title = ++n; } })()`, 10],
])('%s ends early, with no warning', async (_name, code, most) => {
  const page = await run(`let n = 0; ${code}`, { '/poll': textReply('same') });
  const ticks = Number(/title="(\d+)"/.exec(page.html)[1]);
  expect(ticks).toBeGreaterThan(2);
  expect(ticks).toBeLessThanOrEqual(most);
  expect(page.warnings).toEqual([]);
});

test('a loop that waits for something is still there when it comes', async () => {
  const code = `let ready; setTimeout(() => { ready = true; }, 8000);
    (function check() { if (ready) setTimeout(() => { out.textContent = 'shown'; }); else requestAnimationFrame(check); })();`;
  expect((await run(code)).text).toBe('shown');
});

test('a loop goes on while it adds content, and says so if that never ends', async () => {
  const add = (limit) =>
    `let n = 0; const id = setInterval(() => { out.append(' ' + ++n); if (n === ${limit}) clearInterval(id); }, 20)`;
  const [finite, endless] = [await run(add(300)), await run(add(-1))];
  expect(finite.text).toMatch(/ 300$/);
  expect(finite.warnings).toEqual([]);
  expect(endless.warnings).toEqual([{ code: 'limit', detail: expect.stringContaining('still adding') }]);
});
