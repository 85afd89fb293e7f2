import { LRUCache } from 'lru-cache';
import { cached } from '../base/cache.ts';

const NOTES_IN_MEMORY = 5000;
/** The most recently used. */
const NOTES_REFRESHED = 200;

export type NoteKind =
  | 'template'
  | 'family'
  | 'pattern'
  | 'site'
  | 'lines'
  | 'fields'
  | 'example'
  | 'sitemap'
  | 'rhythm'
  | 'shifts'
  | 'walls'
  | 'failure'
  | 'visited';

export interface Note {
  kind: NoteKind;
  key: string;
  /** Plain JSON. */
  value: unknown;
}

export type Recall = (kind: NoteKind, key: string) => Promise<unknown>;

/** What a crawl learns about its sites. Notes that have changed go into the store with the next pages. */
export class SiteState {
  readonly #open = new LRUCache<string, Promise<Note>>({ max: NOTES_IN_MEMORY });
  readonly #changed = new Map<string, Note>();
  readonly #recall: Recall;
  /** Since the last `refresh`. */
  #used = new WeakSet<Promise<Note>>();

  constructor(recall: Recall = async () => undefined) {
    this.#recall = recall;
  }

  /** The note's one shared value, which is `blank` at first. Change it in place, and then `save` it. */
  async open<Value extends object>(kind: NoteKind, key: string, blank: Value): Promise<Value> {
    const id = `${kind} ${key}`;
    const load = async () => ({
      kind,
      key,
      value: this.#changed.get(id)?.value ?? (await this.#recall(kind, key)) ?? blank,
    });
    const note = cached(this.#open, id, load);
    this.#used.add(note);
    return (await note).value as Value;
  }

  save(kind: NoteKind, key: string, value: object): void {
    this.#changed.set(`${kind} ${key}`, { kind, key, value });
  }

  /** Notes are read from the store again, where other workers may have added to them. */
  forget(): void {
    this.#open.clear();
  }

  /** As `forget`, but the notes that are in use are read again now, so that no visit has to wait for them. */
  async refresh(): Promise<void> {
    const entries: [string, Promise<Note>][] = [];
    for (const [id, note] of [...this.#open.entries()]) {
      if (this.#used.has(note) && entries.length < NOTES_REFRESHED) entries.push([id, note]);
      else this.#open.delete(id);
    }
    this.#used = new WeakSet();
    const reread = async ([id, opened]: (typeof entries)[number]) => {
      const note = await opened;
      const before = JSON.stringify(note.value);
      const value = await this.#recall(note.kind, note.key);
      const isOwn = this.#changed.has(id) || JSON.stringify(note.value) !== before;
      if (value !== undefined && !isOwn) note.value = value;
    };
    await Promise.all(entries.map(reread));
  }

  takeChanged(): Note[] {
    const notes = [...this.#changed.values()];
    this.#changed.clear();
    return notes;
  }
}

/** The note of the kind `site`, by origin. */
export interface SiteNote {
  /** A parameter of hash routes that names a place in a page, not another page. */
  anchorParameter?: string;
  /** The scope under which its sitemaps were read. */
  sitemapsReadFor?: string;
  hasSitemap?: boolean;
  /** It has one for visitors, at `/sitemap.html` or the like. */
  hasSitemapPage?: boolean;
}
