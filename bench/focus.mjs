// `npm run bench -- focus [PAGES]`: the harvest rate of each strategy, by the servers' own account of what is relevant.
import { crawl } from '../dist/index.js';
import { serveWeb } from './site/web.mjs';

const SEEDS = [1, 2, 3];

const budget = Number(process.argv[2] ?? 300);
if (!Number.isInteger(budget) || budget < 30) {
  console.error('usage: npm run bench -- focus [PAGES], with at least 30 pages');
  process.exit(2);
}

const STRATEGIES = {
  'Breadth first': () => ({ strategy: 'bfs' }),
  'Best first, no topic': () => ({ strategy: 'best' }),
  'Four keywords': ({ keywords }) => ({ topic: keywords }),
  'Two examples': ({ examples }) => ({ example: examples }),
  'Four keywords, one page at a time': ({ keywords }) => ({ topic: keywords, concurrency: 1 }),
};

const shares = new Map(Object.keys(STRATEGIES).map((name) => [name, []]));
for (const seed of SEEDS) {
  const web = await serveWeb(seed);
  const { hosts, pages, wanted } = web.size;
  console.log(`Web ${seed}: ${pages} pages on ${hosts} hosts, of which ${wanted} are on the topic.`);
  for (const [name, optionsFor] of Object.entries(STRATEGIES)) {
    const options = { scope: 'any', allowPrivate: true, sitemaps: false, maxPages: budget, ...optionsFor(web) };
    await crawl(web.start, options).done;
    const log = web.takeLog().slice(options.example?.length ?? 0);
    if (log.length !== budget) throw new Error(`${name} fetched ${log.length} pages of ${budget}`);
    const found = log.filter(Boolean).length;
    shares.get(name).push({ harvest: found / budget, recall: found / wanted });
  }
  web.close();
}

const percent = (share) => `${(100 * share).toFixed(0)}%`;
const mean = (runs, figure) => percent(runs.reduce((sum, run) => sum + run[figure] / runs.length, 0));
console.log(
  `\n| In ${budget} pages | Harvest rate | On each web | Share of the relevant pages found |\n| --- | --- | --- | --- |`,
);
for (const [name, runs] of shares) {
  const each = runs.map(({ harvest }) => percent(harvest)).join(', ');
  console.log(`| ${name} | ${mean(runs, 'harvest')} | ${each} | ${mean(runs, 'recall')} |`);
}
