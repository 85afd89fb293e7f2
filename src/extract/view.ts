import { markAppearance } from './appearance/index.ts';
import { type Unshown, unshownWhen } from './display.ts';
import { type Landmarks, landmarksOf } from './landmarks.ts';
import { parsePage } from './parse/index.ts';
import { type Resolve, resolverFor } from './resolve.ts';
import type { Element, Parent } from './tree.ts';

export interface Markup {
  html: string;
  url: string;
  encoding: string;
  /** The markup is what scripts left behind. */
  scripted: boolean;
}

/** A page in one state, or a part of it, ready to be read. */
export interface View {
  root: Parent;
  /** Those of the whole page. */
  landmarks: Landmarks;
  markup(): string;
  resolve: Resolve;
  isUnshown: Unshown;
  /** The elements that hold what they did in the state before, which has been read. */
  unchanged?: ReadonlySet<Element>;
}

export function viewOf(
  source: Markup,
  root: Parent = parsePage(source.html, source),
  unchanged?: View['unchanged'],
): View {
  const landmarks = landmarksOf(root);
  markAppearance(landmarks, source.html, unchanged);
  const resolve = resolverFor(landmarks, source.url, source.encoding);
  return { root, landmarks, markup: () => source.html, resolve, isUnshown: unshownWhen(source), unchanged };
}
