// A text in several sections, of which scoring finds only the one that is richest in prose.
import { isHeading } from '../display.ts';
import { isMainElement } from '../landmarks.ts';
import { attribute, find } from '../tree.ts';
import { isPart } from './article.ts';
import { SHORT_TEXT } from './listing.ts';
import { holds, type Region, shapeOf, sum } from './regions.ts';
import { isCallout, isDataTable, isForeign, leadsOn } from './signs.ts';

/** Two sentences or so. */
const PASSAGE = 200;

const shown = ({ children }: Region) => children.filter(({ clutter, size }) => !clutter && size > 0);

/** Adds up an amount over what lies in a region, itself included and clutter left out. It goes into what has none. */
function total(region: Region, amount: (inner: Region) => number): number {
  if (region.clutter || region.size === 0) return 0;
  return amount(region) || sum(region.children, (child) => total(child, amount));
}

/** A table of many rows is data, even without heads. */
function isTabular(region: Region): boolean {
  if (region.element.tagName !== 'table') return false;
  const rows = sum(region.children, ({ children }) => children.length);
  return isDataTable(region) || (rows >= 20 && region.linked < 0.6 * region.size && region.size < 300 * rows);
}

const tableText = (region: Region) => total(region, (inner) => (isTabular(inner) ? inner.size : 0));
export const codeText = (region: Region): number =>
  total(region, ({ element, size }) => (element.tagName === 'pre' ? size : 0));
const isSubheading = ({ element, linked, size }: Region) =>
  isHeading(element) && element.tagName !== 'h1' && linked < 0.5 * size;

/** It is more than the summary under a headline, which may be set as a heading itself. */
function isChapter(region: Region): boolean {
  if (region.prose <= PASSAGE) return false;
  const prose = region.prose - total(region, (inner) => (isHeading(inner.element) ? inner.prose : 0));
  return prose > 2 * SHORT_TEXT || (prose > PASSAGE && total(region, (inner) => Number(isSubheading(inner))) > 0);
}

/** Siblings among which headings take turns with their texts. */
const hasChapters = (siblings: Region[]) =>
  siblings.filter(isSubheading).length > 1 &&
  sum(siblings, (each) => (isHeading(each.element) ? 0 : each.prose)) > PASSAGE;

/** The heading with which a region begins. */
function headingOf(region: Region): Region | undefined {
  let first: Region | undefined = region;
  while (first && !isHeading(first.element)) first = shown(first)[0];
  return first;
}

/** Gives a test of whether the page links to a section, as a table of contents or a permalink does. */
function targetsIn(regions: Region[]): (section: Region, heading: Region) => boolean {
  let hrefs: Set<string | undefined> | undefined;
  return (section, heading) =>
    [section, heading, ...heading.children].some(({ element }) => {
      const id = attribute(element, 'id') ?? (element.tagName === 'a' ? attribute(element, 'name') : undefined);
      if (!id) return false;
      // A permalink's sign is not shown, so it is no region.
      if (find(heading.element, (link) => attribute(link, 'href') === `#${id}`)) return true;
      hrefs ??= new Set(regions.map((link) => (link.element.tagName === 'a' ? attribute(link.element, 'href') : '')));
      return hrefs.has(`#${id}`);
    });
}

/** The `h1` under which a text stands. */
export const topHeadingOf = (regions: Region[], article: Region): Region | undefined =>
  regions.findLast(({ element, first, asides }) => element.tagName === 'h1' && first <= article.last && asides === 0);

/** The whole of the text: first the region that holds the article, and then the sections beside that. */
export function withSections(regions: Region[], article: Region, headline: Region | undefined): Region[] {
  const top = headline ?? topHeadingOf(regions, article);
  const isTarget = targetsIn(regions);
  let isTable: boolean | undefined;
  /** A table's cells may outweigh any amount of text about it. */
  const explainsTable = (prose: number) => {
    if (prose < PASSAGE) return false;
    isTable ??= tableText(article) > 0.8 * article.size;
    return isTable;
  };

  function continues(other: Region, inner: Region, opening: Region | undefined): boolean {
    const { size, linked, prose } = other;
    const heading = headingOf(other);
    const isSection = heading && heading.size < size && heading.linked < 0.5 * heading.size;
    if (isSection && heading !== top && isTarget(other, heading)) return true;
    if (linked > 0.6 * size) return false;
    const tables = size > PASSAGE / 2 ? tableText(other) : 0;
    if (tables > 0.5 * size && (isSection || tables > article.size)) return true;
    if (linked > 0.3 * size) return false;
    if (explainsTable(prose) || (isSection && codeText(other) > 0)) return true;
    // The text runs from its headline on.
    if (top && other.first < inner.first && isChapter(other)) return true;
    const isIntroduction = heading === top && isSection && prose - heading.prose > PASSAGE / 2;
    if (isIntroduction && opening && isTarget(inner, opening)) return true;
    if (!isSection || !opening || shapeOf(other) !== shapeOf(inner)) return false;
    const isNamed = other.names !== '' || other.element.tagName === 'section';
    return (isNamed || prose > PASSAGE) && (opening === top || opening.element.tagName === heading.element.tagName);
  }

  let roots = [article];
  for (let inner = article; inner.parent && !inner.clutter; inner = inner.parent) {
    const { element, parent } = inner;
    if (isMainElement(element) || (element.tagName === 'article' && (!top || holds(inner, top)))) break;
    const others = shown(parent).filter(
      (other) => other !== inner && (!top || top.first > article.last || other.last >= top.first) && !isForeign(other),
    );
    // Sections may have no elements of their own, and a warning is only ever a part of a text.
    const loose = others.filter(isPart);
    const prose = sum(loose, (part) => part.prose);
    const subheadings = loose.filter((part) => part !== top && isSubheading(part));
    const isRunning =
      explainsTable(prose) || subheadings.some((heading) => prose > PASSAGE || isTarget(heading, heading));
    if (
      isRunning ||
      hasChapters(others.filter(({ first }) => first < inner.first)) ||
      (inner === article && isCallout(inner) && loose.length > 0)
    )
      roots = [parent];
    else {
      const opening = headingOf(inner);
      const sections = others.filter((other) => continues(other, inner, opening) && !leadsOn(other));
      if (sections.length > 0) roots = [inner, ...sections];
    }
  }
  return roots;
}
