// A seeded web of many hosts, in which the pages on a subject lie behind front pages and sections that are not on it.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { randomFrom } from './library.mjs';

const SHAPE = { hosts: 60, sections: 4, articles: 12, subjects: 15 };
const WORDS = { common: 3000, subject: 40, onPage: 150 };
/** How often a word of an article is its subject's, and another's; and how often a link names its target's subject. */
const SHARE = { own: 0.15, stray: 0.02, tellingLink: 0.4, sameSubject: 0.6 };

export async function serveWeb(seed) {
  const random = randomFrom(seed);
  const below = (count) => Math.floor(random() * count);
  const pick = (list) => list[below(list.length)];
  const word = () => Array.from({ length: 4 }, () => pick('bdfgklmnprtvz') + pick('aiou')).join('');
  // The first words of a list are the commonest.
  const skewed = (list) => list[Math.floor(list.length * random() ** 2.5)];
  const common = Array.from({ length: WORDS.common }, word);
  const subjects = Array.from({ length: SHAPE.subjects }, () => Array.from({ length: WORDS.subject }, word));
  const wordOn = (subject, share) => {
    const roll = random();
    return skewed(roll < SHARE.stray ? pick(subjects) : subject && roll < SHARE.stray + share ? subject : common);
  };
  const text = (count, subject, share) => Array.from({ length: count }, () => wordOn(subject, share)).join(' ');

  const pages = new Map();
  const log = [];
  const servers = Array.from({ length: SHAPE.hosts }, () =>
    createServer((request, response) => {
      const page = pages.get(`http://${request.headers.host}${request.url}`);
      if (page) log.push(page);
      response.writeHead(page ? 200 : 404, { 'content-type': 'text/html' }).end(page?.html);
    }).listen(0, '127.0.0.1'),
  );
  await Promise.all(servers.map((server) => once(server, 'listening')));

  const add = (url, subject) => pages.set(url, { url, subject, links: [] }).get(url);
  const homes = servers.map((server) => add(`http://127.0.0.1:${server.address().port}/`));
  for (const home of homes) {
    for (let number = 0; number < SHAPE.sections; number++) {
      const [section, subject] = [add(home.url + word()), pick(subjects)];
      const articles = Array.from({ length: SHAPE.articles }, () => add(home.url + word(), subject));
      home.links.push(section, pick(homes));
      section.links.push(home, ...articles);
      for (const article of articles) Object.assign(article, { home, links: [home, section, pick(articles)] });
    }
  }
  const articles = [...pages.values()].filter(({ subject }) => subject);
  for (const article of articles) {
    const other = pick(
      random() < SHARE.sameSubject ? articles.filter(({ subject }) => subject === article.subject) : articles,
    );
    // Half of the links to another site go to its front page.
    article.links.push(random() < 0.5 ? other.home : other);
  }
  for (const page of pages.values()) {
    const link = ({ url, subject }) =>
      `<p>${text(6)} <a href="${url}">${text(2, subject, random() < SHARE.tellingLink ? 1 : 0)}</a></p>`;
    const body = `<p>${text(WORDS.onPage, page.subject, SHARE.own)}</p>${page.links.map(link).join('')}`;
    page.html = `<!doctype html><title>${text(4, page.subject, 0.3)}</title><main>${body}</main>`;
  }

  const [subject] = subjects;
  const wanted = articles.filter((article) => article.subject === subject);
  return {
    start: homes.find((home) => !wanted.some((article) => article.home === home)).url,
    keywords: subject.slice(0, 4).join(' '),
    examples: [wanted[0].url, wanted.at(-1).url],
    size: { hosts: homes.length, pages: pages.size, wanted: wanted.length },
    /** For each page that was asked for since the last call, whether it is on the subject. */
    takeLog: () => log.splice(0).map((page) => page.subject === subject),
    close() {
      for (const server of servers) server.close().closeAllConnections();
    },
  };
}
