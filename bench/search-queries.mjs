// Times a mix of queries through the library, snippets and counts included.
import { openStore } from '../dist/index.js';
import { ENGLISH, isChinese, randomFrom, STOP_WORDS, sentencesOf, zipf } from './site/library.mjs';

const ROUNDS = 50;

function kindsFor(size) {
  const random = randomFrom(5);
  const below = (count) => Math.floor(random() * count);
  const any = () => ENGLISH[zipf(random, ENGLISH.length)];
  const common = () => ENGLISH[below(STOP_WORDS.length + 30)];
  const sentence = (chinese) => {
    const n = below(size);
    return isChinese(n) === chinese ? sentencesOf(n)[0] : sentence(chinese);
  };
  const quote = (count) => sentence(false).split(' ').slice(0, count).join(' ');
  return {
    'One of the 50 commonest words': common,
    'Two of them': () => `${common()} ${common()}`,
    'One word': any,
    'Two words of a page': () => quote(2),
    'Three words of a page': () => quote(3),
    'A question of 10 words': () => quote(10),
    'A phrase of 3 words': () => `"${quote(3)}"`,
    'A prefix': () => `${ENGLISH[STOP_WORDS.length + below(5000)].slice(0, 4)}*`,
    'OR, NOT and a filter': () => `(${any()} OR ${any()}) -${ENGLISH[100 + below(1000)]} length:200..600`,
    'Four Chinese characters': () => sentence(true).slice(0, 4),
  };
}

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

/** Gives the rows of a Markdown table. CPU time stands beside the clock's, which other work on the machine inflates. */
export async function timeQueries(folder, size) {
  const store = await openStore(folder);
  // Loads the catalogue and the Chinese dictionary, as a server's first search does.
  await store.search('预热');
  const timings = [];
  const kinds = Object.entries(kindsFor(size));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [kind, next] of kinds) {
      const [query, cpu, began] = [next(), process.cpuUsage(), performance.now()];
      const { total } = await store.search(query);
      const { user, system } = process.cpuUsage(cpu);
      timings.push({ kind, total, ms: performance.now() - began, cpu: (user + system) / 1000 });
    }
  }
  await store.close();
  return [...kinds.map(([kind]) => kind), 'All'].map((name) => {
    const own = timings.filter(({ kind }) => name === kind || name === 'All');
    const at = (figure, share) =>
      percentile(
        own.map((timing) => timing[figure]),
        share,
      );
    if (at('total', 0.5) === 0) throw new Error(`most of "${name}" found nothing, so their times mean nothing`);
    const times = [at('ms', 0.5), at('ms', 0.95), at('cpu', 0.95)].map((ms) => ms.toFixed(1));
    return `| ${name} | ${at('total', 0.5)} | ${times.join(' | ')} |`;
  });
}
