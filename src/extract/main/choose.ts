// Decides what kind of page this is, and so which of its regions are its content.
import { isMainElement } from '../landmarks.ts';
import { findArticle, findDeclaredBody, linkBoxes } from './article.ts';
import { namingOf } from './clutter.ts';
import { aroundExhibit } from './exhibit.ts';
import type { Headline } from './headline.ts';
import { findTeasers, indexAround, SHORT_TEXT } from './listing.ts';
import { anyWord } from './names.ts';
import { closest, counter, holds, type Region } from './regions.ts';
import { codeText, topHeadingOf, withSections } from './sections.ts';
import { isPageBar } from './signs.ts';
import { findPosts, forumSigns } from './thread.ts';

export interface Choice {
  /** A `short` page has no running text to tell from the rest. */
  shape: 'article' | 'thread' | 'teasers' | 'index' | 'manual' | 'short';
  roots: Region[];
  unwanted: Region[];
}

export interface PageClues {
  title: string;
  url: string;
  generator: string;
  keepsComments?: boolean;
}

const MANUAL_GENERATORS =
  /docbook|sphinx|docutils|doxygen|rustdoc|javadoc|mkdocs|docusaurus|v(ite|ue)press|(git|md)book|asciidoc|antora|texinfo|makeinfo|starlight|pandoc|docfx/i;
const MANUAL_NAMES = anyWord('docutils toctree refentry docblock tsd markdown.section rst.content theme.doc');
/** With less prose than this, a page has no running text to tell from the rest. */
const SHORTEST_ARTICLE = 150;

export const isMain = ({ element }: Region): boolean => isMainElement(element);

/** Outside articles a name alone does not condemn prose: a manual has sections on menus and cookies. */
function isChrome(region: Region): boolean {
  if (region.clutter !== 'chrome' && region.element.tagName !== 'header') return false;
  const { element, names, prose, size, linked, whole, parent } = region;
  if (element.tagName === 'header') return !parent?.parent && prose < 0.5 * size && linked > 0;
  // The long titles of its neighbours would pass for prose.
  if (whole < SHORT_TEXT && region.children.some(isPageBar)) return true;
  const leadsElsewhere = linked === size || (prose <= 0.5 * size && (linked > 0 || whole > size));
  return namingOf(element).byMarkup === 'chrome' || leadsElsewhere || (size < SHORT_TEXT && names.includes(' footer '));
}

const within = (regions: Region[], outer: Region) => regions.slice(outer.first, outer.last + 1);

function articleOf(regions: Region[], headline: Headline | undefined, area: Region): Region | undefined {
  // A story that is marked up as one, under the page's own title, outranks any amount of text beside it.
  const story = headline?.isTitle
    ? closest(headline.region, ({ element }) => element.tagName === 'article')
    : undefined;
  const scope =
    story && story.prose > 2 * SHORTEST_ARTICLE ? story : area.size > 2 * SHORTEST_ARTICLE ? area : undefined;
  const found = findArticle(scope ? within(regions, scope) : regions, headline?.region);
  // The small print under an index is the only prose that it has.
  const isSmallPrint =
    found && found.asides > 0 && found.prose < SHORT_TEXT && (isMain(area) || found.prose < area.size);
  if (found && found.prose >= SHORTEST_ARTICLE && !isSmallPrint) return found;
  return headline?.isTitle ? findDeclaredBody(regions, headline.region) : undefined;
}

const isCode = ({ element }: Region) => element.tagName === 'pre' || element.tagName === 'code';

/** In a text about code, lists of links and short sections are content too. */
function technicalText(regions: Region[], article: Region, headline: Region | undefined): Region | undefined {
  const snippets = within(regions, article).filter(isCode);
  if (snippets.length < 3) return undefined;
  // Samples in many languages may outweigh all that is said about them, under however short a heading.
  const top = headline ?? (codeText(article) > 0.8 * article.size ? topHeadingOf(regions, article) : undefined);
  const main = closest(article, isMain);
  // A headline above `main` has the page's sidebars between it and the end of its box.
  const isAbove = top && main && !holds(main, top);
  const post = isAbove ? closest(article, ({ element }) => element.tagName === 'article') : undefined;
  const headed = post ?? (top && closest(article, (outer) => holds(outer, top)));
  return headed && headed.size < 3 * article.size ? headed : article;
}

export function choose(
  regions: Region[],
  headline: Headline | undefined,
  { title, url, generator }: PageClues,
): Choice {
  const area = regions.find((region) => isMain(region) && region.size > 0) ?? (regions[0] as Region);
  const whole = (shape: Choice['shape'], root = area) => ({ shape, roots: [root], unwanted: regions.filter(isChrome) });
  if (MANUAL_GENERATORS.test(generator) || regions.some(({ names }) => names !== '' && MANUAL_NAMES.test(names)))
    return whole('manual');

  const article = articleOf(regions, headline, area);
  const heading = headline?.region;
  const signs = forumSigns(`${title} ${url} ${generator}`, [article, heading]);
  const teasers = article && findTeasers(regions, article);
  const posts = teasers && !signs.isForum ? [] : findPosts(regions, { article, headline: heading, ...signs });
  if (teasers && posts.length < 2) return whole('teasers', teasers);

  const clutter = regions.filter((region) => region.clutter);
  if (posts.length > 0) {
    const roots = heading && !posts.some((post) => holds(post, heading)) ? [heading, ...posts] : posts;
    return { shape: 'thread', roots, unwanted: clutter.filter((region) => region.clutter !== 'remarks') };
  }
  const index = article && indexAround(regions, article, heading, area);
  if (index || !article) return whole(index ? 'index' : 'short', index);
  const text = aroundExhibit(regions, article, heading);
  const technical = technicalText(regions, text, heading);
  const roots = withSections(regions, technical ?? text, heading);
  if (!technical) return { shape: 'article', roots, unwanted: [...clutter, ...linkBoxes(roots[0] as Region)] };
  const codeIn = counter(regions, isCode);
  const unwanted = clutter.filter((region) => region.clutter !== 'aside' || codeIn(region) === 0);
  return { shape: 'article', roots, unwanted };
}
