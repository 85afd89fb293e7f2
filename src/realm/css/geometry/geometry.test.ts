// What stands in for layout, which no browser can be compared with.
import { expect, test } from 'vitest';
import { evaluate } from '../../../../test/support/light.ts';

test('a box grows with its content, up to its max-height', async () => {
  const heights = await evaluate(
    `const fill = (rows) => { box.innerHTML = '<p>row</p>'.repeat(rows); return [box.offsetHeight, box.scrollHeight] };
    return [fill(2), fill(4), fill(100)];`,
    { body: '<div id="box" style="max-height: 200px; overflow: auto"></div>' },
  );
  expect(heights).toEqual([
    [36, 36],
    [72, 72],
    [200, 1800],
  ]);
});

test('a script that adds rows until the window is full comes to an end', async () => {
  const rows = await evaluate(
    `while (list.offsetHeight < innerHeight) list.appendChild(document.createElement('li')).append('row');
    return list.children.length;`,
    { body: '<ul id="list"></ul>' },
  );
  expect(rows).toBe(Math.ceil(800 / 18));
});

test('an element far down the page is on screen, and a detached one is not', async () => {
  const seen = await evaluate(
    `return new Promise((resolve) => {
      const observer = new IntersectionObserver((entries) => resolve(entries.map((entry) => entry.isIntersecting)));
      observer.observe(far);
      observer.observe(document.createElement('p'));
    });`,
    { body: '<p id="far" style="margin-top: 9000px">far</p>' },
  );
  expect(seen).toEqual([true, false]);
});

test('an animation finishes without its duration passing', async () => {
  const waited = await evaluate('await document.body.animate([], 60_000).finished; return performance.now();');
  expect(waited).toBeLessThan(1000);
});
