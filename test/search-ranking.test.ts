import { expect, test } from 'vitest';
import { page, searchable } from './support/search.ts';
import { redirectTo } from './support/site.ts';

/** Words that no other page has. */
const filler = (seed, count = 30) => Array.from({ length: count }, (_, n) => `${seed}x${n}`).join(' ');

test('a word weighs by where it stands, and the parts add up to the score', async () => {
  const { paths, search } = await searchable({
    '/plain': page('One', `${filler('a')} anvil`),
    '/bold': page('Two', `${filler('b')} <b>anvil</b>`),
    '/keywords': page('Three', `${filler('c')} anvil`, '<meta name="keywords" content="anvil">'),
    '/heading': page('Four', `</p><h2>anvil</h2><p>${filler('d')}`),
    '/title': page('Anvil care', filler('e')),
  });
  expect(await paths('anvil')).toBe('/title /heading /keywords /bold /plain');
  for (const { score, parts } of (await search('anvil', { explain: true })).hits) {
    expect(Object.values(parts).reduce((sum, part) => sum + part)).toBeCloseTo(score);
  }
});

test('a phrase beats nearness, which beats distance', async () => {
  const { paths } = await searchable({
    '/far': page('One', `iron ${filler('a')} gate`),
    '/near': page('Two', `iron ${filler('b', 3)} gate ${filler('c', 27)}`),
    '/phrase': page('Three', `iron gate ${filler('d')}`),
  });
  expect(await paths('iron gate')).toBe('/phrase /near /far');
});

test('a Chinese word beats the same characters across two words', async () => {
  const { paths } = await searchable({
    '/across': page('甲', '我们提供商品和服务。'),
    '/whole': page('乙', '她昨天穿着一件漂亮的和服去公园散步。'),
  });
  expect(await paths('和服')).toBe('/whole /across');
});

test("links lend their words through redirects, and their weight unless they are the boilerplate's", async () => {
  const menu = '<a href="/in-menu">menu</a>';
  const others = Array.from({ length: 8 }, (_, n) => {
    const citation = n < 3 ? `<a href="/old">treatise ${n}</a>` : '';
    return [`/${n}`, page(`Page ${n}`, `${filler(`p${n}`)} ${menu} ${citation}`)];
  });
  const { paths } = await searchable({
    '/alone': page('One', `${filler('a')} quartz`),
    '/in-menu': page('Two', `${filler('b')} quartz`),
    '/cited': page('Three', `${filler('c')} quartz`),
    '/old': redirectTo('/cited'),
    ...Object.fromEntries(others),
  });
  expect(await paths('quartz')).toBe('/cited /in-menu /alone');
  expect(await paths('treatise quartz')).toBe('/cited');
});

test('marks move a page, and pages like it, for that query alone', async () => {
  const { paths, mark, origin } = await searchable({
    '/car1': page('One', `jaguar engine wheels sedan ${filler('a', 3)}`),
    '/car2': page('Two', `jaguar engine wheels sedan ${filler('b', 4)}`),
    '/cat1': page('Three', `jaguar jungle prey claws ${filler('c', 5)}`),
    '/cat2': page('Four', `jaguar jungle prey claws ${filler('d', 6)}`),
  });
  expect(await paths('jaguar')).toBe('/car1 /car2 /cat1 /cat2');
  await mark(`${origin}/cat2`, { useful: true, query: 'Jaguars' });
  await mark(`${origin}/car1`, { useful: false, query: 'jaguar' });
  expect(await paths('jaguar')).toBe('/cat2 /cat1 /car2 /car1');
  expect(await paths('engine')).toBe('/car1 /car2');
  await mark(`${origin}/car2`, { useful: true });
  expect(await paths('engine')).toBe('/car2 /car1');
  await expect(mark(`${origin}/none`, { useful: true })).rejects.toThrow('is not a stored page');
});

test('words that stand together in a long page beat the same words far apart in a short one', async () => {
  const { paths } = await searchable({
    '/apart': page('One', `walnut ${filler('a', 60)} bowl`),
    '/together': page('Two', `${filler('b', 60)}</p><h2>Care</h2><p>Oiling a walnut bowl. ${filler('c', 60)}`),
    '/other': page('Three', 'Nothing of the kind.'),
  });
  expect(await paths('walnut bowl')).toBe('/together /apart');
});
