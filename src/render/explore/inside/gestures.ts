// The events of a pointer and a keyboard, in the order in which a visitor would cause them.
import { parentOf, platform } from './platform.ts';

/** A select ignores the release of a pointer that has not moved since it opened the list. */
const TRAVEL = 20;

/** A mark that is no control, but takes the focus, may show its note only while it has it. Controls answer to the click. */
function focusMark(element: Element): void {
  if (element.matches('[tabindex]:not([role], a, button, input, select, textarea)'))
    (element as HTMLElement).focus({ preventScroll: true });
}

function fireMouse(element: Element, types: string[]): void {
  const { clientX, clientY } = platform.pointOf(element);
  for (const type of types) {
    const init = {
      bubbles: !type.endsWith('enter'),
      cancelable: true,
      composed: true,
      view: window,
      detail: 1,
      buttons: Number(type.endsWith('down')),
      clientX: type.endsWith('move') ? clientX + TRAVEL : clientX,
      clientY,
      pointerId: 1,
      pointerType: 'mouse',
      isPrimary: true,
    };
    const isAllowed = element.dispatchEvent(new (type.startsWith('pointer') ? PointerEvent : MouseEvent)(type, init));
    if (type === 'mousedown' && isAllowed) focusMark(element);
  }
}

/** The pointer enters `outermost`, and all that lies between it and the element. */
export function hover(element: Element, outermost = element): void {
  fireMouse(element, ['pointerover', 'mouseover']);
  for (let at: Element | null = element; at; at = at === outermost ? null : parentOf(at))
    fireMouse(at, ['pointerenter', 'mouseenter']);
  fireMouse(element, ['pointermove', 'mousemove']);
}

/** A `javascript:` link whose code gives a string would have a browser show that in place of the page. */
export function press(element: Element, { travels = false } = {}): void {
  const href = element.closest('a')?.getAttribute('href')?.trim() ?? '';
  function runQuietly(event: Event) {
    if (event.defaultPrevented) return;
    event.preventDefault();
    location.href = `${href}%0A;void 0`;
  }
  if (/^javascript:/i.test(href)) addEventListener('click', runQuietly);
  fireMouse(element, [
    ...(travels ? ['pointermove'] : []),
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
  ]);
  removeEventListener('click', runQuietly);
}

export function pressKey(element: Element, key: string, keyCode: number): void {
  for (const type of ['keydown', 'keyup'])
    element.dispatchEvent(
      new KeyboardEvent(type, { key, code: key, keyCode, bubbles: true, cancelable: true, composed: true }),
    );
}
