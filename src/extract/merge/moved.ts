// A record may move some of its words as it opens, as a summary moves from a button into the panel below.
import { firstOf, isInline, isRow, leavesOf, type Part, type Parts } from './parts.ts';

const MAX_FIELDS = 20;

/** The contents that have left the child of `old` which showed them. */
function displacedIn(old: Part, opened: Part): Set<number> {
  const displaced = new Set<number>();
  for (const child of old.children) {
    if (!child.content || child.holdsHidden || child.holdsRecords) continue;
    const now = opened.children.find((each) => each.tag === child.tag && firstOf(each) === firstOf(child));
    if (!now || now.content === child.content) continue;
    const kept = new Set(leavesOf(now).map(({ content }) => content));
    for (const { content } of leavesOf(child)) if (!kept.has(content)) displaced.add(content);
  }
  return displaced;
}

/** `opened`, less the blocks that `old` has in another place. */
export function withoutMoved(old: Part, opened: Part, maker: Parts): Part {
  if (old.children.length > MAX_FIELDS) return opened;
  const displaced = displacedIn(old, opened);
  function prune(part: Part): Part | [] {
    if (displaced.size === 0 || isInline(part) || isRow(part)) return part;
    const leaves = part.isLine ? leavesOf(part) : [];
    if (leaves.length > 0 && leaves.every(({ content }) => displaced.has(content))) {
      for (const { content } of leaves) displaced.delete(content);
      return [];
    }
    const children = part.children.flatMap(prune);
    const isWhole = part.children.every((child, at) => child === children[at]);
    // States share their parts, and sealing marks the children.
    return isWhole ? part : maker.seal({ ...part, children: children.map((child) => ({ ...child })) });
  }
  return displaced.size === 0 ? opened : { ...opened, children: opened.children.flatMap(prune) };
}
