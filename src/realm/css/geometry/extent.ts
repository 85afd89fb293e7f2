// There is no layout. Content gets a rough size that grows with it, which is what scripts that fill a window look for.
import { type DomElement, type DomNode, isElement, isText } from '../../dom/tree/nodes.ts';
import { plainDisplay } from '../cascade/defaults.ts';
import { inlineDeclarations } from '../cascade/inline.ts';
import { quantity } from '../syntax/conditions.ts';

export const CHARACTER_WIDTH = 8;
export const LINE_HEIGHT = 18;
const LINE_LENGTH = 160;

type Extent = NonNullable<DomNode['extent']>;

export const isReplaced = ({ localName }: DomElement): boolean =>
  /^(?:img|canvas|svg|video|iframe|embed|object)$/.test(localName);
export const isControl = ({ localName }: DomElement): boolean =>
  /^(?:input|select|textarea|progress|meter)$/.test(localName);

const linesOf = (characters: number) => Math.ceil(characters / LINE_LENGTH) * LINE_HEIGHT;

/** From children that have been measured. */
function measure(parent: DomNode): Extent {
  const shadow = (parent as DomElement).shadow?.extent;
  let height = shadow?.height ?? 0;
  let characters = shadow?.characters ?? 0;
  let inLine = 0;
  for (let child = parent.first; child !== null; child = child.next) {
    if (isText(child)) inLine += child.data.trim().length;
    if (!isElement(child)) continue;
    const display = plainDisplay(child);
    if (display === 'none') continue;
    const inner = child.extent as Extent;
    const given = quantity(inlineDeclarations(child).get('height')?.value ?? '');
    if (isControl(child) || isReplaced(child)) inLine += 20;
    else if (/^inline|cell$/.test(display) && inner.height <= linesOf(inner.characters) && !given)
      inLine += inner.characters;
    else {
      height += given || inner.height;
      characters = Math.max(characters, inner.characters);
    }
  }
  return { height: height + linesOf(inLine), characters: Math.max(characters, inLine) };
}

/** The height of an element's content, and the characters in its longest line. */
export function extentOf(root: DomElement): Extent {
  const unmeasured: DomNode[] = root.extent === null ? [root] : [];
  for (const parent of unmeasured) {
    const { shadow } = parent as DomElement;
    if (shadow?.extent === null) unmeasured.push(shadow);
    for (let child = parent.first; child !== null; child = child.next)
      if (isElement(child) && child.extent === null) unmeasured.push(child);
  }
  for (const parent of unmeasured.reverse()) parent.extent = measure(parent);
  return root.extent as Extent;
}
