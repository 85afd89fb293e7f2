/** What the DOM does not tell a script, and each engine has its own way to know. */
export interface Platform {
  /** The types of event that have listeners or handlers. */
  listenedTypes(target: EventTarget): string[];
  /** Has `hear` called when a script gives a node its first listener or handler for a type of event. */
  watchListeners(hear: (type: string) => void): void;
  /** Closed ones too. */
  shadowOf(element: Element): ShadowRoot | null;
  /** How many have been attached so far, of which no observer hears. */
  countShadows(): number;
  watchesIntersections(): boolean;
  /** Called when scrolling has reached the end. */
  reachedEnd(): void;
  /** A timer that the page is not done without, however many have gone before. */
  later(task: () => void, ms: number): void;
  /** Where a pointer would be over it. */
  pointOf(element: Element): { clientX: number; clientY: number };
}

export let platform: Platform;

export function setPlatform(supplied: Platform): void {
  platform = supplied;
}

export const listensFor = (target: EventTarget, types: RegExp): boolean =>
  platform.listenedTypes(target).some((type) => types.test(type));

const hostOf = (node: Node) => (node.nodeType === 11 && (node as ShadowRoot).host) || null;

export const parentOf = (node: Node): Element | null => node.parentElement ?? hostOf(node.parentNode ?? node);
