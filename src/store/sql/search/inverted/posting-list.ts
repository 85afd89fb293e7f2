// One term's postings, gathered from segments that may each have some of any page.
import { impactOf, OWN_IMPACTS, ownerOf } from '../../../../core/search-index.ts';

/** A page's own postings are replaced as one, and so are those from the links to it. A tombstone names one of the two. */
export const tombstoneFor = (page: number, isAnchors: boolean): number => 2 * page + Number(isAnchors);

/** By tombstone, the newest segment that has it. Older segments' postings under it no longer count. */
export type Deletions = Float64Array;

export class PostingList {
  postings = new Uint32Array(16);
  length = 0;

  /** Takes in the first `length` of a segment's postings, which ascend. It may overwrite them. */
  merge(more: Uint32Array, length: number, segment: number, deletions: Deletions): void {
    let theirs = deletions.length > 0 ? keepLive(more, length, segment, deletions) : length;
    let ours = this.length;
    this.length += theirs;
    if (this.length > this.postings.length) this.#grow(ours);
    const { postings } = this;
    // From the back, so that nothing moves where the new ones all come later, as they mostly do.
    while (theirs > 0) {
      const at = ours + theirs - 1;
      const isOurs = ours > 0 && (postings[ours - 1] as number) > (more[theirs - 1] as number);
      postings[at] = (isOurs ? postings[--ours] : more[--theirs]) as number;
    }
  }

  #grow(used: number): void {
    const postings = new Uint32Array(2 * this.length);
    postings.set(this.postings.subarray(0, used));
    this.postings = postings;
  }
}

function keepLive(postings: Uint32Array, length: number, segment: number, deletions: Deletions): number {
  let kept = 0;
  for (let at = 0; at < length; at++) {
    const posting = postings[at] as number;
    const tombstone = tombstoneFor(ownerOf(posting), impactOf(posting) >= OWN_IMPACTS);
    if (tombstone >= deletions.length || (deletions[tombstone] as number) <= segment) postings[kept++] = posting;
  }
  return kept;
}
