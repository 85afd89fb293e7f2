// The top of a site's pages, where no tag or role marks it: its name or logo, its tagline and its menu.
import { isHeading } from '../display.ts';
import { isMainElement } from '../landmarks.ts';
import { attribute } from '../tree.ts';
import { anyWord } from './names.ts';
import { closest, type Region } from './regions.ts';

const LOGO_NAMES = anyWord('logo site.?(?:title|name|brand(?:ing)?) navbar.brand');
/** The most text beside the menu, and the most elements. */
const [MAX_TEXT, MAX_ELEMENTS] = [120, 2000];

const isContent = ({ element }: Region) => isMainElement(element) || element.tagName === 'article';

/** A heading that names the site. The page's title often says the same, and yet it is no headline. */
export function isSiteName(heading: Region, regions: Region[]): boolean {
  const inside = regions.slice(heading.first, heading.last + 1);
  const link = [heading.parent, ...inside].find((near) => near?.element.tagName === 'a')?.element;
  if (!link || heading.own > 0 || closest(heading, isContent)) return false;
  return (
    /^(?:(?:https?:)?\/\/[^/]+\/?|\/)(?:index\.\w+)?$/.test(attribute(link, 'href') ?? '') ||
    attribute(link, 'rel') === 'home' ||
    [heading.parent, ...inside].some((near) => near && LOGO_NAMES.test(near.names))
  );
}

/** Where the content is all of the page: its first box, if that is a menu and a few words. */
export function mastheadIn(regions: Region[], root: Region, headline: Region | undefined): Region[] {
  if (closest(root, isContent)) return [];
  let box: Region | undefined = root;
  while (box && box.size > 0.5 * root.size && !isContent(box))
    box = box.children.find(({ clutter, size }) => !clutter && size > 0);
  if (!box || isContent(box) || box.size > MAX_TEXT || box.last - box.first > MAX_ELEMENTS) return [];
  const inside = regions.slice(box.first, box.last + 1);
  const hasMenu = inside.some(({ clutter, linked, size }) => clutter === 'chrome' && linked > 0.5 * size);
  const hasLogo = inside.some(({ element, names }) => element.tagName === 'img' || LOGO_NAMES.test(names));
  const isOwn = (region: Region) =>
    region === headline || (isHeading(region.element) && region.asides === 0 && !isSiteName(region, regions));
  return hasMenu && hasLogo && !inside.some(isOwn) ? [box] : [];
}
