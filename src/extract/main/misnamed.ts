// Content with a name that is usually clutter's. All of this runs before the weights are added up.
import { isHeading } from '../display.ts';
import { isTable } from '../model/read-table.ts';
import { attribute } from '../tree.ts';
import { isMain } from './choose.ts';
import { isClutterWithout } from './clutter.ts';
import { closest, outermost, type Region, sum } from './regions.ts';
import { isClutterByName, isRestOfText } from './signs.ts';

const BUTTON = / (?:btn|button)(?= )/g;
const WIDGET = / widget(?= )/g;
const TAG = / tag(?= )/g;
/** In elements. */
const MAX_TITLE = 20;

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

export function misnamed(regions: Region[]): Region[] {
  const asides = regions.filter(({ clutter }) => clutter === 'aside');
  const widgets = asides.filter((region) => isOnlyNamed(region, WIDGET));
  // The rest of a text is named for the control that shows it.
  const parts = asides.filter((region) => isRestOfText(region, regions) || isQuestion(region, regions));
  const boxes = regions.filter((region) => region.clutter === 'chrome' && wrapsTable(region, regions));
  // A page may group its sections by tag. A list of tags has no prose.
  const hasProse = ({ first, last }: Region) => regions.slice(first, last + 1).some(({ prose }) => prose > 0);
  const groups = asides.filter((region) => isOnlyNamed(region, TAG) && hasProse(region));
  return parts.concat(boxes, buildingBlocks(widgets, regions), buildingBlocks(groups, regions));
}
