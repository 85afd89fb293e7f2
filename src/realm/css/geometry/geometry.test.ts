// What stands in for layout, which no browser can be compared with.
import { expect, test } from 'vitest';
import { evaluate, render } from '../../../../test/support/light.ts';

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

test('an observer hears of a change a frame later, and of each state apart', async () => {
  const widths = await evaluate(
    `const seen = [];
    new ResizeObserver(([entry]) => seen.push(entry.contentRect.width)).observe(box);
    for (const width of [200, 300]) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      box.style.width = width + 'px';
      seen.push('set');
    }
    await new Promise((resolve) => setTimeout(resolve, 50));
    return seen;`,
    { body: '<div id="box" style="width: 100px; padding: 5px"></div>' },
  );
  expect(widths).toEqual([100, 'set', 200, 'set', 300]);
});

test.each([
  ['a row is added', 'list.append(list.firstChild.cloneNode(true))', 738],
  ['a row is given a height', "list.firstChild.style.height = '118px'", 820],
  ['a class above it hides its list', "outer.className = 'short'", 18],
  ['a sheet is added', "outer.insertAdjacentHTML('beforebegin', '<style>ul { padding-top: 5px }</style>')", 725],
  ['a variable changes', "outer.style.setProperty('--gap', '7px')", 727],
  ['a sibling limits it', "before.className = 'open'", 100],
  ['its parent is given a height', "outer.style.height = '300px'", 300],
])('an observer hears of a large box when %s', async (_name, change, height) => {
  const style = `.short ul { display: none } .open + #box { max-height: 100px }
    #box { height: 100%; overflow: auto } :where(ul) { padding-bottom: var(--gap, 0px) }`;
  const heights = await evaluate(
    `const seen = [], wait = () => new Promise((resolve) => setTimeout(resolve, 50));
    new ResizeObserver(([entry]) => seen.push(entry.contentRect.height)).observe(box);
    await wait();
    before.append('Elsewhere');
    await wait();
    ${change};
    await wait();
    return seen;`,
    {
      body: `<style>${style}</style><div id=outer><p id=before></p><div id=box><ul id=list>${'<li>row'.repeat(40)}</ul></div></div>`,
    },
  );
  expect(heights).toEqual([720, height]);
});

test('the items of a row are as wide as their text, and together fit it', async () => {
  const [few, many] = await evaluate(
    `const fill = (count) => {
      bar.innerHTML = '<li>Contact us</li>'.repeat(count);
      return [...bar.children].reduce((sum, item) => sum + item.getBoundingClientRect().width, 0);
    };
    return [fill(3), fill(12)];`,
    { body: '<style>#bar { display: flex; width: 600px } li { padding: 0 10px }</style><ul id="bar"></ul>' },
  );
  expect([few, Math.round(many)]).toEqual([3 * (70 + 20), 600]);
});

test('a box that is taller than the window moves as that scrolls', async () => {
  const tops = await evaluate(
    `return [0, 500, 9000].map((top) => (scrollTo(0, top), [tall, short].map((box) => box.getBoundingClientRect().top)))`,
    { body: '<div id="tall" style="height: 3000px"></div><p id="short">end</p>' },
  );
  expect(tops).toEqual([
    [0, 0],
    [-500, 0],
    [-2200, 0],
  ]);
});

test.each([
  ['items that it has measured', true, 'for (const item of [...bar.children]) if (item.offsetTop === 0) item.remove()'],
  ['items that it has not measured', false, 'bar.replaceChildren()'],
  [
    'a probe',
    false,
    `bar.innerHTML += '<b style="position: absolute">mmm <i>lll</i></b>'; bar.lastChild.offsetWidth; bar.lastChild.remove()`,
  ],
])('a script that takes out %s has folded the page: %s', async (_name, expected, code) => {
  const { hasFolded } = await render(`<ul id="bar"><li>News<li>Staff</ul><script>${code}</script>`);
  expect(hasFolded).toBe(expected);
});
