// The size that a ResizeObserver hears of. Its targets are looked at after every change to the page, and few are affected.
import { attachment, type DomElement, hostOf } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { rootOf } from '../../dom/tree/walk.ts';
import { ancestryOf } from '../cascade/ancestry.ts';
import { boxOf } from './box.ts';
import { extentOf } from './extent.ts';
import { givenHeightOf, givenRoomIn, SMALL } from './heights.ts';
import { innerSize, isShown } from './sizes.ts';

const lastMeasured = attachment(() => ({ causes: [] as unknown[], height: 0 }));

/**
 * A large box keeps its height while its content, its own style, its ancestors' attributes and its room stand. That
 * leaves out only the selectors that reach into it from a sibling or a state, as `:checked ~ div p` does.
 */
function observedHeight(element: DomElement, width: number): number {
  // A slot's content is no part of the extent.
  if (!isShown(element) || extentOf(element).elements <= SMALL || hostOf(rootOf(element)))
    return innerSize(element, 'height');
  const box = boxOf(element);
  const styles = [box.style, ancestryOf(element), versions.sheets, versions.variables];
  const causes = [extentOf(element), ...styles, width, givenHeightOf(box), givenRoomIn(box.parent)];
  const last = lastMeasured(element);
  if (causes.some((cause, at) => !Object.is(cause, last.causes[at])))
    Object.assign(last, { causes, height: innerSize(element, 'height') });
  return last.height;
}

export function observedSize(element: DomElement): string {
  const width = innerSize(element, 'width');
  return `${width} ${observedHeight(element, width)}`;
}
