// Pages that change at random, each at its own rate, and how fresh a way of visiting them keeps their copies.
import { randomFrom } from './library.mjs';

const DAY_MS = 86_400_000;
const [PAGES, DAYS] = [4000, 730];

const between = (least, most) => (share) => least * (most / least) ** share;
const shares = (table) => (share) => table.find(([upTo]) => share < upTo)?.[1] ?? Infinity;

/** Each gives the mean days between a page's changes, from its place among the pages. */
export const WEBS = {
  'Mostly static: 5% change daily, 15% weekly, 20% monthly': shares([
    [0.05, 1],
    [0.2, 7],
    [0.4, 30],
  ]),
  'From daily to every three years': between(1, 1095),
  'From hourly to every three years': between(1 / 24, 1095),
};

function play(web, seed, firstWait, nextWait) {
  const random = randomFrom(seed);
  let [requests, freshMs] = [0, 0];
  for (let page = 0; page < PAGES; page++) {
    const meanMs = web((page + 0.5) / PAGES) * DAY_MS;
    for (let at = 0, wait = firstWait; at < DAYS * DAY_MS; requests++) {
      const changesIn = -meanMs * Math.log(1 - random());
      freshMs += Math.min(changesIn, wait, DAYS * DAY_MS - at);
      [at, wait] = [at + wait, nextWait({ wait, checkedAt: at, failures: 0 }, changesIn < wait, at + wait)];
    }
  }
  return { requests: requests / PAGES, freshness: freshMs / (PAGES * DAYS * DAY_MS) };
}

/** The fixed cycle's requests are rounded up. `schedule` is the module `model/schedule`. */
export function simulate(web, seed, schedule, every = 30 * DAY_MS) {
  const scheduled = play(web, seed, schedule.firstWait(every), (...visit) => schedule.nextWait(...visit, every));
  const cycle = Math.ceil((DAYS * DAY_MS) / Math.ceil(scheduled.requests));
  return { scheduled, fixed: play(web, seed, cycle, () => cycle) };
}
