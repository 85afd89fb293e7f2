import { parsePage } from '../parse/index.ts';
import type { Parent } from '../tree.ts';

/** Any case will do, and any white space for any other, since an editor does not show which a page has. */
const patternFor = (marker: string) =>
  new RegExp(
    marker.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replace(/\s+/g, (_, at) => (at === 0 ? '\\s' : '\\s+')),
    'gi',
  );

/** The markup between each start marker and the end marker after it, as trees. */
export function* stretchesBetween(html: string, markers: { start: string; end: string }): Generator<Parent> {
  const [start, end] = [patternFor(markers.start), patternFor(markers.end)];
  while (start.test(html)) {
    end.lastIndex = start.lastIndex;
    const closing = end.exec(html);
    if (!closing) return;
    // Outside a table the parser drops these tags, and the cells' words would run together.
    const markup = html
      .slice(start.lastIndex, closing.index)
      .replace(/<(?=t[dh][\s>])/gi, ' <')
      .replace(/<\/tr>/gi, '$&<br>');
    start.lastIndex = end.lastIndex;
    yield parsePage(`<body>${markup}`, { scripted: false });
  }
}
