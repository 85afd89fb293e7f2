/** A text in pieces, of which every second one is to be highlighted. */
export function cutAt(text: string, spans: number[][]): string[] {
  const cuts = [0, ...spans.flat(), text.length];
  return cuts.slice(1).map((end, at) => text.slice(cuts[at], end));
}
