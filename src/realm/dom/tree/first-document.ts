import type { DomDocument } from './nodes.ts';

/** The document of the first window: what `new Text()` and the like belong to. */
export let firstDocument: DomDocument;

export function noteWindowDocument(document: DomDocument): void {
  firstDocument ??= document;
}
