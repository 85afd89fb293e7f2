// A page with one running text.
import { isBlock } from '../display.ts';
import { anyTag } from '../tags.ts';
import { anyWord } from './names.ts';
import { best, closest, descend, groupBy, type Region, shapeOf, sum } from './regions.ts';

const BODY_NAMES = anyWord('(?:article|entry|post|story|news|blog).?(?:body|content|text)');
/** Parts of a text, which never are the whole of it. */
const isPartTag = anyTag('p pre blockquote ul ol dl dd li table tbody tr h1 h2 h3 h4 h5 h6 b strong i em');
/** Less prose than this is a label or a caption. */
const PARAGRAPH = 40;

/** Names can mislead, so what lies in clutter is only marked down, by this factor for each layer of it. */
export const DOUBT = 0.3;

export const isPart = ({ element }: Region): boolean => isPartTag(element);

/** Prose, less what else a reader would have to pass over. */
export const worth = ({ prose, size, linked, whole }: Region): number =>
  prose - 0.5 * Math.min(linked, size - prose) - 0.15 * (size - prose) - 0.02 * (whole - size);

function score(region: Region, headline: Region | undefined): number {
  if (region.prose === 0) return 0;
  let value = worth(region) * DOUBT ** (region.asides + region.remarks);
  if (headline && region.last < headline.first) value *= 0.5;
  return BODY_NAMES.test(region.names) ? value * 1.25 : value;
}

/** Goes inwards for as long as one child holds most of the prose, and the rest is not more of the same. */
function narrow(region: Region): Region {
  const kept = region.children.filter((child) => !child.clutter);
  const inner = best(kept, (child) => child.prose);
  if (!inner || inner.prose < 0.8 * region.prose || isPart(inner)) return region;
  const continues = (other: Region) =>
    other !== inner && other.prose > PARAGRAPH && (other.element.tagName === 'p' || isAlike(other, inner));
  return region.own > PARAGRAPH || kept.some(continues) ? region : narrow(inner);
}

const isAlike = (a: Region, b: Region) =>
  shapeOf(a) === shapeOf(b) && a.names === b.names && (a.names !== '' || a.element.tagName !== 'div');

/** The one among the regions that holds the running text. */
export function findArticle(regions: Region[], headline: Region | undefined): Region | undefined {
  const found = best(regions, (region) => score(region, headline));
  const isWhole = (outer: Region) =>
    outer.clutter ||
    (!isPart(outer) && (isBlock(outer.element) || outer.element.tagName === 'td' || outer.children.length > 2));
  const whole = closest(found, isWhole);
  return whole && narrow(whole);
}

/** An article too short to be known by its prose is known by its name. */
export const findDeclaredBody = (regions: Region[], headline: Region): Region | undefined =>
  regions.find(
    (region) =>
      region.first > headline.last &&
      region.size > 2 * region.linked &&
      BODY_NAMES.test(region.names) &&
      region.asides + region.remarks === 0,
  );

/** Boxes of links to other stories. Where they are many or make up much of the text, they are what the page is for. */
export function linkBoxes(article: Region): Region[] {
  const boxes: Region[] = [];
  descend(article, (region) => {
    const { element, linked, size, prose, clutter } = region;
    if (clutter || /^(table|pre|li|h\d)$/.test(element.tagName)) return false;
    const isBox = isBlock(element) && linked > 0.6 * size && prose < 0.3 * size;
    if (isBox) boxes.push(region);
    return !isBox;
  });
  const few = groupBy(boxes, shapeOf)
    .filter((alike) => alike.length < 5)
    .flat();
  return sum(few, (box) => box.size) < 0.35 * article.size ? few : [];
}
