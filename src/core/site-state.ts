import { LRUCache } from 'lru-cache';
import { cached } from '../base/cache.ts';

const NOTES_IN_MEMORY = 5000;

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

  constructor(recall: Recall = async () => undefined) {
    this.#recall = recall;
  }

  /** The note's one shared value, which is `blank` at first. Change it in place, and then `save` it. */
  async open<Value extends object>(kind: NoteKind, key: string, blank: Value): Promise<Value> {
    const id = `${kind} ${key}`;
    const load = async () => this.#changed.get(id) ?? { kind, key, value: (await this.#recall(kind, key)) ?? blank };
    return (await cached(this.#open, id, load)).value as Value;
  }

  save(kind: NoteKind, key: string, value: object): void {
    this.#changed.set(`${kind} ${key}`, { kind, key, value });
  }

  /** Notes are read from the store again, where other workers may have added to them. */
  forget(): void {
    this.#open.clear();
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
