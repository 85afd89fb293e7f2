// Index pages, whose content is the links that an article would be rid of.
import { attribute, ownText } from '../tree.ts';
import { isWriter } from './posts.ts';
import { closest, counter, descend, groupBy, holds, type Region, shapeOf, sum } from './regions.ts';

const MIN_ENTRIES = 3;
/** A paragraph or two of prose. */
export const SHORT_TEXT = 500;
/** In elements. */
const DATELINE_REACH = 60;
const DATE = /\d{4}[-/.年]\d\d?[-/.月]\d|[a-z]{3}\.? (\d\d?, )?20\d\d/i;

const leadsAway = ({ element, size }: Region) =>
  element.tagName === 'a' && size > 0 && !(attribute(element, 'href') ?? '#').includes('#');

const isHeading = ({ element, names }: Region) => /^h[1-6]$/.test(element.tagName) || / (title|headline) /.test(names);

/** Gives a function that finds a region's children of one shape, each under a heading that links to another page. */
function entryFinder(regions: Region[]): (region: Region) => Region[] {
  const [linksIn, writersIn] = [counter(regions, leadsAway), counter(regions, isWriter)];
  const isLinked = (heading: Region) =>
    heading.linked > 0.6 * heading.size &&
    writersIn(heading) === 0 &&
    (linksIn(heading) > 0 || closest(heading, leadsAway) !== undefined);
  const headingsIn = counter(regions, (region) => region.linked > 0 && isHeading(region) && isLinked(region));
  return ({ children }) => {
    const titled = children.filter(
      (child) => child.clutter !== 'chrome' && child.children.some((inner) => headingsIn(inner) > 0),
    );
    return groupBy(titled, shapeOf)
      .filter((alike) => alike.length >= MIN_ENTRIES)
      .flat();
  };
}

/** The list of teasers of which the supposed article is one, or is made up. */
export function findTeasers(regions: Region[], article: Region): Region | undefined {
  const entriesOf = entryFinder(regions);
  const around = closest(article.parent, (outer) => {
    const entries = entriesOf(outer);
    return entries.some((entry) => holds(entry, article)) && article.prose < 0.6 * sum(entries, (entry) => entry.whole);
  });
  let isMadeOfThem = false;
  const look = (region: Region) => {
    if (region.clutter || region.prose < 0.5 * article.prose) return false;
    isMadeOfThem ||= sum(entriesOf(region), (entry) => entry.prose) > 0.5 * article.prose;
    return !isMadeOfThem;
  };
  if (!around && look(article)) descend(article, look);
  return around ?? (isMadeOfThem ? article : undefined);
}

/** News, however short, has its date just above it. */
const isDated = (regions: Region[], { first }: Region) =>
  regions
    .slice(Math.max(0, first - DATELINE_REACH), first + 3)
    .some(({ element }) => element.tagName === 'time' || DATE.test(ownText(element)));

/** The links that a short text only introduces. `area` is all of the page but its chrome. */
export function indexAround(
  regions: Region[],
  article: Region,
  headline: Region | undefined,
  area: Region,
): Region | undefined {
  const section = headline && closest(article, (outer) => holds(outer, headline));
  const around = section ?? area;
  const isIndex = article.prose < SHORT_TEXT && around.linked > (section ? 2 : 5) * article.prose;
  return isIndex && !isDated(regions, article) ? around : undefined;
}
