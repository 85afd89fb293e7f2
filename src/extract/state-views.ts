// The views of a page's states, each of which shares with the one before it what has not changed.
import { tiesOf } from './appearance/panels.ts';
import { parsePage, withLineFeeds } from './parse/index.ts';
import { emptyStretch, Outline } from './parse/outline.ts';
import { type Markup, type View, viewOf } from './view.ts';

/**
 * Gives a function to call with each of the `states` in turn. A shared node keeps its first parent, so these views are
 * not for selectors, which look upwards.
 */
export function stateViews(source: Markup, states: string[]): (html: string) => View {
  const isTied = tiesOf(states);
  let before = emptyStretch();
  return (html) => {
    const markup = withLineFeeds(html);
    const outline = new Outline(markup, before, isTied);
    const root = parsePage(markup, source, outline);
    // parse5 may have had to take over, and then nothing is shared.
    before = outline.root.inner[0]?.element?.parentNode === root ? outline.root : emptyStretch();
    return viewOf({ ...source, html }, root, outline.unchanged);
  };
}
