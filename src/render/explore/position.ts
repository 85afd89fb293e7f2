// Whether the URL that an action has left a page with is still that page's own.
import { bareFragmentOf, canonicalize } from '../../core/url.ts';
import { changesTo, withoutSettings } from '../../core/url-settings.ts';
import { type BareRoutes, replacedTexts } from './bare-routes.ts';
import type { Choice } from './choices.ts';
import type { Findings } from './findings.ts';
import type { View } from './protocol.ts';
import { choosesEdition, showsTheSame } from './view-settings.ts';

export interface Position {
  findings: Findings;
  bareRoutes: BareRoutes;
  /** The last view. */
  view: View;
  /** The last view before it that had content. */
  earlier?: View;
  /** The first. */
  loaded: View;
  /** The URL of the page itself. */
  home: string;
  /** The URL that scrolling gave it, as a manual names the section that is in view. */
  scrolledTo?: string;
}

const keyOf = (url: string) => canonicalize(new URL(url)).key;

/** Whether going to `url` stays on `page`. A bare fragment that is not known for a route is a place in any page. */
export function staysOn({ bareRoutes, findings: { settings } }: Position, url: string, page: string): boolean {
  if (keyOf(withoutSettings(url, settings.made)) !== keyOf(withoutSettings(page, settings.made))) return false;
  const fragment = bareFragmentOf(url);
  return fragment === bareFragmentOf(page) || !bareRoutes.has(fragment ? url : page);
}

export const isAtHome = (run: Position) =>
  staysOn(run, run.view.url, run.home) || staysOn(run, run.view.url, run.scrolledTo ?? run.home);

/** If an action has changed the fragment alone and drawn another page, the texts that this has replaced. */
export function replacedByFragment({ view, earlier, bareRoutes }: Position, before: string, switchesPart?: boolean) {
  const isMove = view.url !== before && keyOf(view.url) === keyOf(before);
  if (!isMove || !view.hasRouter || !view.content || view.hasDialog || !earlier) return undefined;
  if (!bareRoutes.maySuppose(view.url)) return undefined;
  const mayBePart = view.isAtPlace || (switchesPart && !bareFragmentOf(view.url).includes('/'));
  return mayBePart && !bareRoutes.areUsedBy(view.url) ? undefined : replacedTexts(earlier, view);
}

/** Whether an action has only written to the query, so that the page is still itself. */
export function noteSetting({ view, earlier, loaded, home, findings: { settings } }: Position): boolean {
  const setting = changesTo(home, withoutSettings(view.url, settings.made));
  const all = [...settings.made, setting];
  const isOnlyQuery = setting.length > 0 && keyOf(withoutSettings(view.url, all)) === keyOf(home);
  if (!isOnlyQuery || choosesEdition(setting) || !showsTheSame(loaded, earlier ?? loaded, view, all)) return false;
  settings.add(setting, home);
  return true;
}

/** The URL of a link whose bare fragment is known for a route. */
export function routeOf({ view, bareRoutes }: Position, { fragment }: Choice): string | undefined {
  const url = fragment && URL.parse(fragment, view.url)?.href;
  return url && bareRoutes.has(url) ? url : undefined;
}
