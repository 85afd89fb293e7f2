// Whether a page is sure to ignore whatever a visitor does. Most that scripts merely fill in are, and are spared the explorer.
import { type DomNode, getAttribute, isElement, watchesIntersections } from '../dom/index.ts';
import { following } from '../dom/tree/walk.ts';
import { listensForVisitor } from '../events/listeners.ts';

const ACTIVE_ATTRIBUTE = /^(?:on|form$|aria-haspopup$)/;

export function isInert(document: DomNode): boolean {
  if (listensForVisitor || watchesIntersections()) return false;
  for (let node = following(document, document); node !== null; node = following(node, document)) {
    if (!isElement(node)) continue;
    if (node.shadow !== null || node.localName === 'form') return false;
    if (node.attributes.some(({ name }) => ACTIVE_ATTRIBUTE.test(name))) return false;
    if (/^\s*javascript:/i.test(getAttribute(node, 'href') ?? '')) return false;
  }
  return true;
}
