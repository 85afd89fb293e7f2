// Elements that open and close: details, dialogs and popovers.
import { getAttribute, hasAttribute, removeAttribute, setAttribute, setFlag } from '../dom/tree/attributes.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import { attachment, type DomElement, isTag } from '../dom/tree/nodes.ts';
import { stateChanged } from '../dom/tree/versions.ts';
import { childTag } from '../dom/tree/walk.ts';
import { fire, fireLater } from '../events/dispatch.ts';
import { own } from '../idl/binding.ts';
import { defineElement } from './define.ts';

const self = own<DomElement>;

export const openState = attachment(() => ({ modal: false, popover: false, returnValue: '' }));

const change = (isOpen: boolean) => ({ oldState: isOpen ? 'closed' : 'open', newState: isOpen ? 'open' : 'closed' });

behaviours.set('details', {
  attributeChanged(details, name, value, old) {
    if (name === 'open' && (value === null) !== (old === null))
      fireLater(details, 'toggle', change(value !== null), 'ToggleEvent');
  },
});

behaviours.set('summary', {
  activate(summary) {
    const details = summary.parent as DomElement;
    if (isTag(details, 'details') && childTag(details, 'summary') === summary)
      setFlag(details, 'open', !hasAttribute(details, 'open'));
  },
});

defineElement('Details', 'details', () => ({ strings: 'name', flags: 'open' }));

function showDialog(dialog: DomElement, modal: boolean): void {
  openState(dialog).modal = modal;
  setFlag(dialog, 'open', true);
}

export function closeDialog(dialog: DomElement, result: unknown): void {
  if (!hasAttribute(dialog, 'open')) return;
  if (result !== undefined) openState(dialog).returnValue = `${result}`;
  removeAttribute(dialog, 'open');
  fireLater(dialog, 'close');
}

defineElement('Dialog', 'dialog', () => ({
  flags: 'open',
  members: {
    get returnValue() {
      return openState(self(this)).returnValue;
    },
    set returnValue(value: unknown) {
      openState(self(this)).returnValue = `${value}`;
    },
    show() {
      showDialog(self(this), false);
    },
    showModal() {
      showDialog(self(this), true);
    },
    close(result?: unknown) {
      closeDialog(self(this), result);
    },
  },
}));

export function togglePopover(element: DomElement, wanted = !openState(element).popover): boolean {
  const state = openState(element);
  if (
    state.popover !== wanted &&
    fire(element, 'beforetoggle', { ...change(wanted), cancelable: wanted }, 'ToggleEvent')
  ) {
    state.popover = wanted;
    stateChanged();
    fireLater(element, 'toggle', change(wanted), 'ToggleEvent');
  }
  return state.popover;
}

export const popoverMembers = {
  get popover() {
    const value = getAttribute(self(this), 'popover');
    return value === '' ? 'auto' : value;
  },
  set popover(value: unknown) {
    if (value === null) removeAttribute(self(this), 'popover');
    else setAttribute(self(this), 'popover', `${value}`);
  },
  showPopover() {
    togglePopover(self(this), true);
  },
  hidePopover() {
    togglePopover(self(this), false);
  },
  togglePopover(force?: unknown) {
    return togglePopover(self(this), typeof force === 'boolean' ? force : undefined);
  },
};
