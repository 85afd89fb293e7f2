// Leaving the page is only noted, for the crawl to follow.
import { listen, wrap } from './wrap.ts';

const MAX_NOTED = 1000;
const noted: string[] = [];

export const takeNavigations = (): string[] => noted.splice(0);

function note(url: string): void {
  if (noted.length < MAX_NOTED) noted.push(url);
}

/** Enough of a window for a script that opens one and then focuses it, writes to it or sends it somewhere. */
function standInWindow(): object {
  const go = (url: unknown) => note(new URL(String(url), document.baseURI).href);
  const location = Object.defineProperty({ assign: go, replace: go }, 'href', { get: () => 'about:blank', set: go });
  const nothing = () => {};
  const methods = { close: nothing, focus: nothing, blur: nothing, postMessage: nothing };
  const standIn = { ...methods, closed: false, document: document.implementation.createHTMLDocument() };
  return Object.defineProperty(standIn, 'location', { get: () => location, set: go });
}

export function stayOnPage(): void {
  const { navigation } = window;
  listen<NavigateEvent>(navigation, ['navigate'], (event) => {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    if (!event.formData && event.navigationType !== 'reload') note(event.destination.url);
  });
  // Going back to before the page is the one navigation that cannot be cancelled.
  const reaches = (delta: number) => (navigation.currentEntry?.index ?? 0) + delta >= 0;
  wrap(History.prototype, 'back', (call) => void (reaches(-1) && call()));
  wrap(History.prototype, 'go', (call, [delta]) => void (reaches(Number(delta) | 0) && call(delta)));
  // A form that is sent stops the parser, even though its navigation is then cancelled.
  wrap(HTMLFormElement.prototype, 'submit', (call) => {
    if (document.readyState === 'complete') call();
    else listen(window, ['load'], () => call());
  });
  wrap(window, 'open', (call, args) => call(...args) ?? standInWindow());
  wrap(window, 'close', () => {});
}
