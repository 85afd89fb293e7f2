// Describes what could be done on the page, and does it.

import { setValue } from '../../forms/inside/controls.ts';
import { type Action, SIDEWAYS, SWITCH } from '../protocol.ts';
import { branchOf } from './branches.ts';
import { type Candidate, isButton, survey } from './candidates.ts';
import { doubtActions } from './content.ts';
import { forgetDialogs, isCloser } from './dialogs.ts';
import { hover, press, pressKey } from './gestures.ts';
import { brief, groupOf, hintOf, labelOf, MAX_LABEL_LENGTH, shapeOf } from './names.ts';
import { listensFor, parentOf, platform } from './platform.ts';
import { isRow, recordsOf } from './records.ts';
import { mayScrollDown, overflowsSideways, scrollDown, scrollSideways } from './scrolling.ts';
import { formFactsOf } from './surroundings.ts';

const MAX_ACTIONS = 1000;
/** So that a long list leaves room for the pager below it. */
const MAX_ALIKE = 400;
/** On the page's clock: how long an opener has to open, before another way is tried. */
const OPENING_MS = 350;

type To = 'top' | 'end' | undefined;
type Described = [Action, (to: To) => void];

interface Control extends Candidate {
  label: string;
  group: string;
  /** Where the pointer lands: the innermost element that is the same control. */
  target: Element;
  /** How many other controls are inside it. */
  inner: number;
}

let performers: Described[1][] = [];

/** Field by field: a spread that adds fields takes many times as long, and each look makes hundreds of these. */
function controlOf(candidate: Candidate, label: string, group: string): Control {
  const { element, kind, isGuess, widget, area, outer, isBackdrop, mayOpenOnHover, isInHeading, bar } = candidate;
  return {
    element,
    kind,
    isGuess,
    isListening: candidate.isListening,
    fragment: candidate.fragment,
    widget,
    area,
    outer,
    isBackdrop,
    mayOpenOnHover,
    isInHeading,
    bar,
    label,
    group,
    target: element,
    inner: 0,
  };
}

/** A control is often several elements, one inside the other, of which one has the role and another the listener. */
function controlsAmong(candidates: Candidate[]): Control[] {
  const controls = new Map<Candidate, Control>();
  const alike = new Map<string, number>();
  for (const candidate of candidates) {
    const { element, kind, widget } = candidate;
    const outer = candidate.outer && controls.get(candidate.outer);
    const isPartOfOuter = outer?.kind === 'click' && !outer.isGuess;
    if (
      isPartOfOuter &&
      kind === 'hover' &&
      widget !== 'opener' &&
      (isRow(outer.element) || outer.widget !== 'plain')
    ) {
      controls.set(candidate, outer);
      continue;
    }
    const group = groupOf(element);
    if ((alike.set(group, (alike.get(group) ?? 0) + 1).get(group) as number) > MAX_ALIKE) continue;
    const label = labelOf(element);
    const isField = element.localName === 'input' || element.localName === 'select';
    if (
      isPartOfOuter &&
      !isField &&
      label !== '' &&
      label === outer.label &&
      (widget === 'plain' || outer.widget === 'plain')
    ) {
      if (kind === 'click') outer.target = element;
      if (outer.widget === 'plain') outer.widget = widget;
      controls.set(candidate, outer);
      continue;
    }
    for (let at = outer; at; at = at.outer && controls.get(at.outer)) at.inner++;
    controls.set(candidate, controlOf(candidate, label, group));
  }
  return [...new Set(controls.values())].filter(isWorthTrying);
}

function isWorthTrying({ element, label, widget, area, inner, outer, isBackdrop, isInHeading }: Control): boolean {
  // A column's menu only filters and hides.
  if (
    isBackdrop ||
    ((widget !== 'plain' || label === '') &&
      !/^(?:tab|expander)$/.test(widget) &&
      isInHeading &&
      element.localName !== 'select')
  )
    return false;
  if (area === 'dialog' && isCloser(element, label)) return false;
  // The arrow of a branch that is open would only close it.
  if (label === '' && outer?.widget === 'expander' && outer.element.getAttribute('aria-expanded') === 'true')
    return false;
  const sibling = element.nextElementSibling ?? element.previousElementSibling;
  const onlyRelays =
    inner > (area === 'dialog' ? 0 : 1) &&
    widget === 'plain' &&
    !isRow(element) &&
    !isButton(element) &&
    shapeOf(sibling) !== shapeOf(element);
  return !onlyRelays;
}

const isTrue = ({ element, target }: Control, name: string) =>
  [element, target].some((each) => each.getAttribute(name) === 'true');

/** As the field of a search dialog does, whose results are always there. */
function showsOptions(opener: Element): boolean {
  const list = opener.localName === 'input' && document.getElementById(opener.getAttribute('aria-controls') ?? '');
  return !!list && list.querySelector('[role=option]')?.checkVisibility() === true;
}

function isOn(control: Control): boolean {
  const { element, widget } = control;
  if (widget === 'tab') return isTrue(control, 'aria-selected');
  if (widget === 'radio') return (element as HTMLInputElement).checked === true || isTrue(control, 'aria-checked');
  if (widget === 'opener' && control.area === 'dialog' && !element.hasAttribute('aria-expanded'))
    return showsOptions(element);
  // An accordion's heading may listen for the button inside it.
  if (widget === 'plain' && /^h[1-6]$/.test(element.localName) && element.querySelector('[aria-expanded=true]'))
    return true;
  const isUnfolded = element.localName === 'summary' && element.parentElement?.hasAttribute('open') === true;
  return isUnfolded || isTrue(control, 'aria-expanded');
}

const isSpacer = (element: Element | null) =>
  element !== null && !element.hasChildNodes() && /^(?:div|span)$/.test(element.localName);

/** A tab's wrapper may also hold the empty box that keeps it from its neighbour. */
const wrapsOne = ({ childElementCount: count, firstElementChild, lastElementChild }: Element) =>
  count === 1 || (count === 2 && isSpacer(firstElementChild) !== isSpacer(lastElementChild));

/** What the members of one set have in common. */
function setOf({ element, widget, bar: group }: Control): unknown {
  if (widget === 'opener' || element.localName === 'select') return element;
  const bar = (widget === 'radio' && element.getAttribute('name')) || group;
  let parent = parentOf((element.localName === 'input' && element.closest('label')) || element);
  while (!bar && parent && wrapsOne(parent)) parent = parentOf(parent);
  return bar ?? parent;
}

/** It may open on a click, on hover, or only by the keyboard. */
function open(control: Control): void {
  const { element, target } = control;
  const unlessOpen = (next: () => void) =>
    platform.later(() => void (element.isConnected && !isTrue(control, 'aria-expanded') && next()), OPENING_MS);
  press(target);
  unlessOpen(() => {
    hover(target, element);
    if (element.getAttribute('role') === 'combobox' && element.hasAttribute('aria-expanded'))
      unlessOpen(() => {
        (element as HTMLElement).focus();
        pressKey(element, 'ArrowDown', 40);
      });
  });
}

let ticked: Element | undefined;

/** The last box is put back first, or the filters would add up to nothing. */
function tick(box: Element): void {
  const last = ticked;
  ticked = box;
  if (!last?.isConnected || last === box) press(box);
  else {
    press(last);
    platform.later(() => press(box), OPENING_MS);
  }
}

function use(control: Control): void {
  const { element, target, kind, widget, area } = control;
  const isInMenu = area === 'menu' || element.getAttribute('role') === 'menuitem';
  const hasMenu =
    isInMenu && (widget === 'expander' || (control.mayOpenOnHover && /^(?:plain|menuitem)$/.test(widget)));
  if (kind === 'hover') hover(element);
  else if (widget === 'opener' || hasMenu) open(control);
  else if (widget === 'checkbox') tick(target);
  else if (target !== element || !isRow(element) || element.localName === 'article')
    press(target, { travels: widget === 'option' });
  else press([...element.children].find((cell) => cell.textContent?.trim() && !performsApart.has(cell)) ?? element);
  if (target.localName === 'input') doubtActions();
}

/** Cells that are controls of their own, and so no way to click their row. */
let performsApart = new Set<Element>();

/** The arrows of a tree all look the same, and are told apart by what stands beside them. */
const contextOf = (element: Element, label: string) =>
  /[\p{L}\d]/u.test(label) ? '' : brief(element.nextSibling?.textContent, 30);

function describe(control: Control, set: number, record: string | undefined): Described[] {
  const { element, target, kind, isGuess, widget, area, group, label } = control;
  const hint = `${hintOf(element)} ${target === element ? '' : hintOf(target)} ${contextOf(element, label)}`;
  const isInRecord = record !== undefined || isRow(element);
  // A column's heading only sorts what the pager shows anyway.
  const isSlight = isGuess || (widget === 'plain' && control.isInHeading);
  const { inForm, asksFor } = formFactsOf(target);
  const action = (label: string, isOn: boolean): Action => ({
    id: 0,
    kind,
    label,
    isOn,
    isGuess: isSlight,
    isListening: control.isListening,
    widget,
    area,
    group,
    set,
    hint,
    isInRecord,
    record: record ?? '',
    branch: SWITCH.test(widget) ? '' : branchOf(control),
    fragment: control.fragment,
    inForm,
    asksFor,
  });
  if (kind !== 'choose') return [[action(label, isOn(control)), () => use(control)]];
  const options = [...(element as HTMLSelectElement).options].filter((option) => !option.disabled);
  return options.slice(0, MAX_ALIKE).map((option) => [
    action(brief(option.text, MAX_LABEL_LENGTH), option.selected),
    () => {
      setValue(element as HTMLSelectElement, option.value);
      doubtActions();
    },
  ]);
}

const SCROLL = /^(?:scroll|wheel|scrollend)$/;
const SCROLLING = {
  id: 0,
  kind: 'scroll',
  hint: '',
  isGuess: false,
  isListening: false,
  widget: 'plain',
  isOn: false,
  area: 'content',
  set: 0,
  inForm: false,
  asksFor: 'nothing',
  isInRecord: false,
  record: '',
  branch: '',
} as const;

function scrollsOf(boxes: Element[]): Described[] {
  const isWatched =
    platform.watchesIntersections() || [window, document, document.body].some((each) => listensFor(each, SCROLL));
  const down = (box: Element): Described => [
    { ...SCROLLING, label: '', group: shapeOf(box) },
    (to) => scrollDown(box, to),
  ];
  const sideways = (box: Element): Described => [
    { ...SCROLLING, label: SIDEWAYS, group: `${shapeOf(box)} ${SIDEWAYS}` },
    (to) => scrollSideways(box, to === 'top'),
  ];
  return [
    ...boxes.filter(overflowsSideways).map(sideways),
    ...boxes.filter(mayScrollDown).map(down),
    ...(isWatched ? [down(document.scrollingElement ?? document.documentElement)] : []),
  ];
}

export function listActions(): Action[] {
  if (!document.body) return [];
  forgetDialogs();
  const { candidates, scrollers } = survey();
  const controls = controlsAmong(candidates).slice(0, MAX_ACTIONS);
  const clicked = controls.filter(({ kind, isGuess }) => kind !== 'hover' && !isGuess);
  performsApart = new Set(clicked.map(({ element }) => element));
  const records = recordsOf(
    controls.filter(({ widget }) => !SWITCH.test(widget) && widget !== 'menuitem'),
    performsApart,
  );
  const sets = new Map<unknown, number>();
  const found = scrollsOf(scrollers);
  for (const control of controls) {
    const key = setOf(control);
    sets.set(key, sets.get(key) ?? sets.size + 1);
    if (found.length < MAX_ACTIONS)
      found.push(...describe(control, sets.get(key) as number, records.get(control.element)));
  }
  performers = found.map(([, perform]) => perform);
  return found.map(([action], id) => {
    action.id = id;
    return action;
  });
}

export const perform = (id: number, to: To): void => performers[id]?.(to);
