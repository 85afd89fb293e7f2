import { note, number } from './terminal.ts';

const EVERY_MS = 3000;

/** Gives a listener that speaks up only when indexing keeps the user waiting. */
export function indexingNotes(): (pages: number) => void {
  let last = performance.now();
  return (pages) => {
    if (pages < 500 || performance.now() - last < EVERY_MS) return;
    last = performance.now();
    note(`Indexing: ${number(pages)} pages so far…`);
  };
}
