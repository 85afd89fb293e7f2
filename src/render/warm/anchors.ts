// The ids that a record may keep as its sections' anchors. Other ids are no part of it, and apps count them up.

const HEADING = /^h[1-6]$/;
const NUMBERED = /^(.{1,300}?)[-_]?\d{1,6}$/;

/** Follows a page's tags and texts in order, and notes the ids of headings, terms and rows, or those that stand for them. */
export class AnchorFinder {
  readonly #note: (id: string) => void;
  /** The ids of the latest element and section that have begun since the last words. */
  #latest: string | undefined;
  #section: string | undefined;
  /** The tag of a heading, a term or a row that has begun, and has shown no id yet. */
  #open: string | undefined;

  constructor(note: (id: string) => void) {
    this.#note = note;
  }

  start(tag: string, attributes: Map<string, string>): void {
    const id = attributes.get('id') ?? (tag === 'a' ? attributes.get('name') : undefined);
    const isHeading = HEADING.test(tag) || attributes.get('role') === 'heading';
    if (isHeading || tag === 'dt' || tag === 'tr') this.#open = tag;
    const before = isHeading && !id ? (this.#section ?? this.#latest) : undefined;
    if (before) this.#note(before);
    if (!id) return;
    if (this.#open) this.#note(id);
    this.#open = undefined;
    this.#latest = id;
    if (tag === 'section') this.#section = id;
  }

  end(tag: string): void {
    // Only its first cell names a row.
    if (tag === this.#open || tag === 'td' || tag === 'th') this.#open = undefined;
  }

  words(): void {
    this.#latest = this.#section = undefined;
  }
}

/** Whether one of a route's anchors, such as `usage-1`, seems numbered only because an earlier route had `usage`. */
export function countsOn(anchors: Set<string>, earlier: Set<string>): boolean {
  return [...anchors].some((anchor) => {
    const stem = NUMBERED.exec(anchor)?.[1];
    return stem !== undefined && earlier.has(stem) && !anchors.has(stem);
  });
}
