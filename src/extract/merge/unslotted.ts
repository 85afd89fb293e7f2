// A component may draw its slot only while it is open. Its children then stand after it in one state, and in it in another.
import { holdsUnslotted } from '../shadow.ts';
import type { Element } from '../tree.ts';
import type { Part } from './parts.ts';

const isHolder = ({ tag, node }: Part) => tag === 'slot' && holdsUnslotted(node as Element);

const contentsOf = ({ content, versions = new Set() }: Part) => [content, ...versions];

function noteSlotted(part: Part, slotted: Set<number>): void {
  for (const child of part.children) {
    if (isHolder(child)) continue;
    if (part.tag === 'slot') for (const content of contentsOf(child)) slotted.add(content);
    noteSlotted(child, slotted);
  }
}

/** Takes out of the merged tree the unslotted children that their host also shows in a slot. */
export function dropUnslottedCopies(host: Part): void {
  for (const child of host.children) dropUnslottedCopies(child);
  if (!host.children.some(isHolder)) return;
  const slotted = new Set<number>();
  noteSlotted(host, slotted);
  const isCopy = (part: Part) => part.content !== 0 && contentsOf(part).every((content) => slotted.has(content));
  for (const holder of host.children.filter(isHolder))
    holder.children = holder.children.filter((each) => !isCopy(each));
}
