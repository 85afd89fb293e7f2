// Content with a name that is usually clutter's. All of this runs before the weights are added up.
import { isHeading } from '../display.ts';
import { isTable } from '../model/read-table.ts';
import { anyTag } from '../tags.ts';
import { attribute } from '../tree.ts';
import { isMain } from './choose.ts';
import { isClutterWithout } from './clutter.ts';
import { closest, outermost, type Region, sum } from './regions.ts';
import { isClutterByName, isInColumn, isRestOfText } from './signs.ts';

const BUTTON = / (?:btn|button)(?= )/g;
const WIDGET = / widget(?= )/g;
const TAG = / tag(?= )/g;
const TOOLBAR = / toolbar(?= )/g;
const CAPTION = / caption(?= )/g;
const BANNER = / banner(?= )/g;
const LINK = / (?:tag|skip)(?= )/g;
/** In elements. */
const [MAX_TITLE, MAX_LABEL, PICTURE_REACH] = [20, 10, 15];

const isPicture = anyTag('img figure video iframe canvas object embed noscript');

const isOnlyNamed = (region: Region, words: RegExp) =>
  region.names.search(words) >= 0 && isClutterByName(region) && !isClutterWithout(region.names, words);

const isTitle = ({ element }: Region) =>
  isHeading(element) || element.tagName === 'summary' || element.tagName === 'dt' || element.tag.role === 'heading';

/** All the words of a heading, styled as the button that opens its section. */
function isQuestion(region: Region, regions: Region[]): boolean {
  const title = isOnlyNamed(region, BUTTON) && closest(region, isTitle);
  if (!title || title.last - title.first > MAX_TITLE) return false;
  const inside = regions.slice(title.first, title.last + 1);
  const leadsAway = inside.some(({ element }) => !(attribute(element, 'href') ?? '#').startsWith('#'));
  return !leadsAway && (title === region || title.own === 0);
}

/** Widgets are the boxes of a sidebar, unless the page is built of them. Then they have most of its prose. */
function buildingBlocks(widgets: Region[], regions: Region[]): Region[] {
  if (widgets.length === 0) return [];
  const all = new Set(widgets);
  const isOtherClutter = (region: Region) => region.clutter && !all.has(region);
  const proseIn = ({ first, last }: Region) => {
    let prose = 0;
    for (let at = first; at <= last; at++) {
      const region = regions[at] as Region;
      if (isOtherClutter(region)) at = region.last;
      else prose += region.prose;
    }
    return prose;
  };
  const free = outermost(widgets).filter((widget) => !closest(widget, isOtherClutter));
  return sum(free, proseIn) > 0.5 * proseIn(regions[0] as Region) ? widgets : [];
}

/** A library may call the box around its table `complementary`. A sidebar has more in it, or is a small part of the page. */
function wrapsTable(box: Region, regions: Region[]): boolean {
  if (box.element.tag.role !== 'complementary' || box.element.tagName !== 'div') return false;
  const textOf = ({ first, last }: Region) => sum(regions.slice(first, last + 1), ({ own }) => own);
  const table = regions.slice(box.first, box.last + 1).find(({ element }) => isTable(element));
  if (!table || isClutterWithout(box.names, WIDGET) || textOf(table) < 0.7 * textOf(box)) return false;
  return closest(box, isMain) !== undefined || textOf(table) > 0.5 * textOf(regions[0] as Region);
}

const isControl = ({ element }: Region) =>
  element.tagName === 'a' || element.tagName === 'button' || element.tag.role === 'tab';

/** A name such as `tag` or `skip` is a link's. What leads nowhere is a label, and a `banner` may be a warning. */
function isPlainLabel(region: Region, regions: Region[]): boolean {
  const { first, last } = region;
  const isAlert = () => closest(region, ({ element }) => element.tag.role === 'alert');
  if (last - first > MAX_LABEL || !(isOnlyNamed(region, LINK) || (isOnlyNamed(region, BANNER) && isAlert())))
    return false;
  const inside = regions.slice(first, last + 1);
  return inside.some(({ own }) => own > 0) && !inside.some(isControl) && !closest(region, isControl);
}

/** With no picture near it, `caption` names a style of type or the head of a card. */
const captionsNothing = (region: Region, regions: Region[]) =>
  isOnlyNamed(region, CAPTION) &&
  !regions
    .slice(Math.max(0, region.first - PICTURE_REACH), region.last + PICTURE_REACH)
    .some(({ element }) => isPicture(element));

/** Within other clutter, such as a gallery or a player, these names mean what they say. */
function labelsAmong(clutter: Region[], regions: Region[]): Region[] {
  let end = -1;
  return clutter.filter((region) => {
    if (region.first <= end) return false;
    const isLabel = isPlainLabel(region, regions) || captionsNothing(region, regions);
    if (!isLabel) end = region.last;
    return isLabel;
  });
}

/** A highlighter names the box around a listing for the buttons that it adds. */
const wrapsCode = (box: Region) =>
  box.children.some(({ element }) => element.tagName === 'pre') && isOnlyNamed(box, TOOLBAR);

export function misnamed(regions: Region[]): Region[] {
  const clutter = regions.filter((region) => region.clutter);
  const asides = clutter.filter((region) => region.clutter === 'aside');
  const widgets = asides.filter((region) => isOnlyNamed(region, WIDGET));
  // The rest of a text is named for the control that shows it.
  const parts = asides.filter((region) => isRestOfText(region, regions) || isQuestion(region, regions));
  const boxes = clutter.filter(
    (region) => region.clutter === 'chrome' && (wrapsTable(region, regions) || wrapsCode(region)),
  );
  const labels = labelsAmong(clutter, regions);
  // Without one of its cells, a row's others would stand under the wrong heads.
  const cells = clutter.filter((region) => isInColumn(region) && isClutterByName(region));
  // A page may group its sections by tag. A list of tags has no prose.
  const hasProse = ({ first, last }: Region) => regions.slice(first, last + 1).some(({ prose }) => prose > 0);
  const groups = asides.filter((region) => isOnlyNamed(region, TAG) && hasProse(region));
  return parts.concat(boxes, labels, cells, buildingBlocks(widgets, regions), buildingBlocks(groups, regions));
}
