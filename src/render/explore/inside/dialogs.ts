// The dialogs that actions open, and how they are closed again.
import { doubtActions } from './content.ts';
import { press, pressKey } from './gestures.ts';
import { hintOf, labelOf } from './names.ts';
import type { Tag } from './tags.ts';

const CLOSES = /^(?:close|dismiss|[×✕✖x]|[关關][闭閉].{0,5}|閉じる|schließen|fermer|cerrar)$|^close /i;

let shown: Element[] = [];
/** Those that the page showed by itself, such as a notice about cookies. */
let atLoad: Element[] | undefined;

export const isDialog = ({ localName, role }: Tag): boolean =>
  localName === 'dialog' || role === 'dialog' || role === 'alertdialog';

export function forgetDialogs(): void {
  shown = [];
}

/** The next look is at a page that has just loaded. */
export function resetDialogs(): void {
  atLoad = undefined;
}

/** Returns whether it is open. */
export function noteDialog(dialog: Element): boolean {
  const isShut =
    dialog.localName === 'dialog' ? !dialog.hasAttribute('open') : dialog.getAttribute('aria-hidden') === 'true';
  if (isShut) return false;
  // A class may open or close it.
  doubtActions();
  return dialog.checkVisibility() && shown.push(dialog) > 0;
}

function newest(): Element | undefined {
  atLoad ??= shown;
  return shown.findLast((dialog) => !atLoad?.includes(dialog));
}

export const hasNewDialog = (): boolean => newest() !== undefined;

export const isCloser = (element: Element, label: string): boolean =>
  CLOSES.test(label) ||
  CLOSES.test(element.getAttribute('aria-label') ?? '') ||
  (label === '' && /close|dismiss/i.test(hintOf(element)));

export function closeDialog(): void {
  const dialog = newest();
  if (!dialog) return;
  const buttons = [...dialog.querySelectorAll('button, [role=button]')];
  const closer = buttons.find(
    (button) => (button as HTMLButtonElement).form === null && isCloser(button, labelOf(button)),
  );
  if (closer) press(closer);
  else if (dialog.localName === 'dialog') (dialog as HTMLDialogElement).close();
  else pressKey(dialog, 'Escape', 27);
}
