import { crawled } from './product.ts';

/** Crawls an app that asks for `/start` each time it starts. Gives the records of `paths`, as they are compared. */
export async function crawlCountingStarts(site, paths, options) {
  const before = site.timesAsked('/start');
  // One page at a time, so that the odd route comes when it is meant to.
  const result = await crawled(site.origin, { keepDuplicates: true, concurrency: 1, retries: 0, ...options });
  const pages = paths.map((path, n) => {
    const { title, fullText, markdown, links, outcome, warnings, meta, restricted } = result.at(path);
    return { n, title, fullText, markdown, links, outcome, warnings, meta, restricted };
  });
  return { ...result, pages, starts: site.timesAsked('/start') - before };
}
