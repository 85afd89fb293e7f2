// Tabs and listings may outweigh all else on a page, and yet are only a part of what it says.
import { isHeading, isPreformatted } from '../display.ts';
import { isMainElement } from '../landmarks.ts';
import { closest, descend, holds, type Region, sum } from './regions.ts';

const isExhibit = ({ element }: Region) => element.appearance?.isPanel === true || isPreformatted(element);

const isWhole = ({ element }: Region) => isMainElement(element) || element.tagName === 'article';

/** The box that presents the tabs or the listing of which an article consists, from its heading on. Else the article. */
export function aroundExhibit(regions: Region[], article: Region, headline: Region | undefined): Region {
  const exhibit =
    closest(article, (outer) => isExhibit(outer) || isWhole(outer) || (headline && holds(outer, headline))) ?? article;
  let box = isExhibit(exhibit) ? exhibit : article;
  const exhibits: Region[] = isExhibit(box) ? [box] : [];
  if (!exhibits[0])
    descend(box, (inner) => !inner.clutter && inner.size > 0 && !(isExhibit(inner) && exhibits.push(inner)));
  // Code is shown within a text more often than tabs are.
  const weight = sum(exhibits, ({ element, size }) => (isPreformatted(element) ? size : 1.6 * size));
  if (!exhibits[0] || weight < 0.8 * box.size) return article;
  const { first } = exhibits[0];
  const heading =
    headline ?? regions.findLast((region) => region.last < first && region.asides === 0 && isHeading(region.element));
  while (box.parent && !box.clutter && !isWhole(box) && !(heading && holds(box, heading))) {
    const { parent } = box;
    if (parent.linked - box.linked > 0.6 * (parent.size - box.size)) break;
    box = parent;
  }
  return box;
}
