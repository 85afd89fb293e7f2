// Whether like controls, such as an accordion's, each keep to their own part of the page.

export interface Toggle {
  element: Element;
  isOn(): boolean;
  press(): void;
}

/** Those of the last action, each with the state that it had before. */
let used: { toggle: Toggle; wasOn: boolean }[] = [];
let panels = new Set<Node>();
let hasStrayed = false;

/** The largest element around it that holds neither of its neighbours. */
function panelOf(element: Element, neighbours: (Element | undefined)[]): Element {
  const isOwn = (outer: Element) => neighbours.every((other) => !other || !outer.contains(other));
  let panel = element;
  while (panel.parentElement && isOwn(panel.parentElement)) panel = panel.parentElement;
  return panel;
}

/** To be called before `toggles` are pressed. `peers` are all of their kind, in the page's order. */
export function watchPanels(toggles: Toggle[], peers: Element[]): void {
  used = toggles.map((toggle) => ({ toggle, wasOn: toggle.isOn() }));
  const neighboursAt = (at: number) => [peers[at - 1], peers[at + 1]];
  panels = new Set(toggles.map(({ element }) => panelOf(element, neighboursAt(peers.indexOf(element)))));
  hasStrayed = false;
}

export function noteChangeOf(node: Node): void {
  if (panels.size === 0 || hasStrayed || !node.isConnected) return;
  let at: Node | null = node;
  while (at && !panels.has(at)) at = at.parentNode;
  hasStrayed = at === null;
}

const switched = () => used.filter(({ toggle, wasOn }) => toggle.element.isConnected && toggle.isOn() !== wasOn);

/** Whether all that were pressed have switched, and nothing has changed outside their panels. */
export const keptApart = (): boolean => used.length > 0 && !hasStrayed && switched().length === used.length;

export function putBack(): void {
  for (const { toggle } of switched()) toggle.press();
  watchPanels([], []);
}
