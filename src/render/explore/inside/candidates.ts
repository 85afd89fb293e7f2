// Which elements a visitor might act on, by their roles and by who listens to them.
import type { Action, Area, Widget } from '../protocol.ts';
import { leadsAway } from './branches.ts';
import { UNSHOWN, watch } from './content.ts';
import { isDialog, noteDialog } from './dialogs.ts';
import { delegatesOf, type Handlers, HEARS, handlersOf } from './handlers.ts';
import { listensFor, platform } from './platform.ts';
import { isRow } from './records.ts';
import { bareFragmentOf, hasRouter, placesInPage } from './router.ts';
import { childrenOf, rootOf, shownItems, type Tag } from './tags.ts';

const BUTTONS = 'button, input[type=button], input[type=submit], input[type=image]';
const ACTIVE_ROLE = /^(?:button|link|tab|menuitem\w*|treeitem|option|radio|checkbox|combobox)$/;
const MENU_ROLE = /^(?:navigation|menubar|menu|banner|contentinfo)$/;
const TELLING_NAME =
  /(?:^|[\s_-])(?:more|next|tab|page|btn|button|toggle|expand|folder|load)(?![a-z])|(?:More|Next|Tab|Btn)(?![a-z])/;
const TELLING_DATA = /^data-(?:\w+-)?(?:tab|page|toggle|target|url|href|link|action|load|filter|cat|category|type)$/;
const NEVER = new Set('html body form textarea option optgroup video audio canvas iframe slot'.split(' '));
/** As the button is that a menu shows only when it has no room for its items. */
const IN_RESERVE = /visibility:\s*hidden|pointer-events:\s*none/;

export interface Candidate extends Pick<Action, 'kind' | 'isGuess' | 'isListening' | 'widget' | 'area' | 'fragment'> {
  element: Element;
  /** The nearest one around it. */
  outer: Candidate | undefined;
  isBackdrop: boolean;
  /** Something around it hears of the pointer over it. */
  mayOpenOnHover: boolean;
  isInHeading: boolean;
  /** The tab list or the radio group that it is in. */
  bar: Element | undefined;
}

/** What an element has from its ancestors. */
interface Context {
  /** What they, the document and the window listen for. */
  heard: number;
  /** The nearest that hears clicks for its own part of the page. */
  hearer?: Element;
  outer?: Candidate;
  area: Area;
  isInMain: boolean;
  /** Of a table or one of its columns. */
  isInHeading?: boolean;
  bar?: Element;
  /** One of them listens for the pointer over its part of the page. */
  delegatesHover?: boolean;
}

/** With every field, so that all contexts have one shape. */
const OUTERMOST: Context = {
  heard: 0,
  hearer: undefined,
  outer: undefined,
  area: 'content',
  isInMain: false,
  isInHeading: false,
  bar: undefined,
  delegatesHover: false,
};

type Verdict = Pick<Candidate, 'kind' | 'isGuess' | 'isListening'> | undefined;

const sure = (kind: Action['kind'], isListening = false) => ({ kind, isGuess: false, isListening });
const guess = (kind: Action['kind']) => ({ kind, isGuess: true, isListening: false });

/** An `a` that only marks a place for links to lead to. */
const isOnlyTarget = ({ node: element, names }: Tag) =>
  names.length > 0 &&
  names.every((name) => name === 'name' || name === 'id') &&
  (names.includes('name') || !element.hasChildNodes());

function widgetOf(element: Element, role: string): Widget {
  const type = element.localName === 'input' ? (element as HTMLInputElement).type : '';
  if (type === 'radio' || role === 'radio' || role === 'menuitemradio') return 'radio';
  if (type === 'checkbox' || role === 'checkbox' || role === 'menuitemcheckbox') return 'checkbox';
  if (
    role === 'tab' ||
    /^(?:tab|pill)$/.test(element.getAttribute('data-bs-toggle') ?? element.getAttribute('data-toggle') ?? '')
  )
    return 'tab';
  if (role === 'option' || element.localName === 'select') return 'option';
  if (role === 'combobox' || /^(?:true|menu|listbox|tree)$/.test(element.getAttribute('aria-haspopup') ?? ''))
    return 'opener';
  if (element.hasAttribute('aria-expanded') || element.localName === 'summary') return 'expander';
  return role === 'menuitem' ? 'menuitem' : 'plain';
}

const isToggle = (element: Element) =>
  element.localName === 'input' && /^(?:radio|checkbox)$/.test((element as HTMLInputElement).type);

/** What is inside it is its label. */
export const isButton = (element: Element): boolean =>
  /^(?:a|button)$/.test(element.localName) ||
  /^(?:button|link|tab|option|radio|checkbox|combobox|menuitem\w*)$/.test(element.getAttribute('role') ?? '');

const hasTwin = (element: Element, test: (other: Element) => boolean = () => true) =>
  [element.previousElementSibling, element.nextElementSibling].some(
    (other) => other?.localName === element.localName && test(other),
  );

/** Whether it listens for its items, and is not an item itself. */
const isContainer = (hearer: Element) =>
  !/^(?:body|a|button|label|tr|li)$/.test(hearer.localName) &&
  !ACTIVE_ROLE.test(hearer.getAttribute('role') ?? '') &&
  !hasTwin(
    hearer,
    (other) =>
      (handlersOf(other).hears & HEARS.press) !== 0 && other.children.length < 2 === hearer.children.length < 2,
  );

function judgeField(element: Element, { hears }: Handlers, { heard }: Context): Verdict {
  const kind = element.localName === 'select' ? 'choose' : 'click';
  // The boxes of a table choose rows to do something to.
  if (element.matches('[role=switch], :is(tr, [role=row]) [type=checkbox]')) return undefined;
  if (hears & (kind === 'choose' ? HEARS.change : HEARS.change | HEARS.press)) return sure(kind, kind === 'click');
  return heard & (HEARS.change | HEARS.press) ? guess(kind) : undefined;
}

function isTelling(tag: Tag): boolean {
  tag.isTelling ??= tag.names.some((name) =>
    name === 'class' || name === 'id' ? TELLING_NAME.test(`${tag.node.getAttribute(name)}`) : TELLING_DATA.test(name),
  );
  return tag.isTelling;
}

function judgeByLooks(tag: Tag, { isKnown }: Handlers, { hearer, outer }: Context): Verdict {
  const { node: element, localName, names, role } = tag;
  if (outer && !outer.isGuess && isButton(outer.element)) return undefined;
  if ((role === 'alert' || role === 'status') && !element.hasChildNodes()) return undefined;
  const mayBeItem =
    hearer !== undefined &&
    (localName === 'li' || localName === 'tr' || element.parentNode === hearer || role === 'row');
  const isItem = mayBeItem && (localName === 'li' || hasTwin(element)) && (localName === 'li' || isContainer(hearer));
  const isLikely =
    isItem || (isTelling(tag.withClass()) && (!isKnown || names.some((name) => TELLING_DATA.test(name))));
  return isLikely && !element.querySelector('a, button') ? guess('click') : undefined;
}

class Survey {
  readonly candidates: Candidate[] = [];
  /** The boxes that listen for being scrolled. */
  readonly scrollers: Element[] = [];
  readonly #delegated = new Set(delegatesOf(document));
  readonly #followsFragments = hasRouter();
  readonly #isPlace = placesInPage();

  /** What may be a route, of a link such as `#tea/5` or `/shop#tea/5`. */
  #fragmentOf(element: Element): string | undefined {
    const mayHaveOne =
      this.#followsFragments && element.localName === 'a' && element.getAttribute('href')?.includes('#');
    const fragment = mayHaveOne ? bareFragmentOf(element) : undefined;
    return fragment && !this.#isPlace(fragment) ? fragment : undefined;
  }

  #judge(tag: Tag, handlers: Handlers, context: Context): Verdict {
    const { node: element, localName, names, role } = tag;
    const hears = handlers.isAppRoot ? 0 : handlers.hears;
    if (localName === 'select' || (localName === 'input' && isToggle(element)))
      return judgeField(element, handlers, context);
    if (NEVER.has(localName) || role === 'switch' || (localName === 'label' && element.querySelector('input')))
      return undefined;
    if (localName === 'input' && role !== 'combobox' && !element.matches(`${BUTTONS}, [readonly], [aria-haspopup]`))
      return undefined;
    const href = localName === 'a' ? (element.getAttribute('href') ?? '') : undefined;
    if (
      hears & HEARS.press ||
      this.#delegated.has(element) ||
      (href && /^\s*javascript:(?!\s*(?:void\W*0\W*)?;?\s*$)/i.test(href))
    )
      return sure('click', true);
    if (localName === 'summary')
      return element.parentElement && handlersOf(element.parentElement).hears & HEARS.toggle
        ? sure('click')
        : undefined;
    const opens = names.includes('aria-haspopup') || names.includes('aria-expanded');
    if (opens && (hears | context.heard) & (HEARS.press | HEARS.hover)) return sure('click');
    const isControl =
      (role !== '' && ACTIVE_ROLE.test(role)) ||
      localName === 'button' ||
      (localName === 'input' && element.matches(BUTTONS));
    if (hears & HEARS.hover && !(isControl && context.heard & HEARS.press)) return sure('hover');
    if (href?.startsWith('#') && this.#isPlace(href) && !element.matches('[role=tab], [data-toggle], [data-bs-toggle]'))
      return undefined;
    if (this.#followsFragments && href && href.length > 1) return sure('click');
    const mayHaveSubmenu =
      context.delegatesHover &&
      !handlers.isKnown &&
      (role === 'menuitem' || (localName === 'li' && context.area === 'menu'));
    if (mayHaveSubmenu && !(context.heard & HEARS.press)) return role === 'menuitem' ? sure('hover') : guess('hover');
    // A form's own button needs no listener to turn the page.
    if (!(context.heard & HEARS.press))
      return isControl && (element as HTMLButtonElement).form ? guess('click') : undefined;
    if (href !== undefined && isOnlyTarget(tag)) return undefined;
    return isControl || href !== undefined ? sure('click') : judgeByLooks(tag, handlers, context);
  }

  #add(
    element: Element,
    verdict: NonNullable<Verdict>,
    role: string,
    { area, outer, delegatesHover = false, isInHeading = false, bar }: Context,
  ): Candidate | undefined {
    if (element.getAttribute('aria-disabled') === 'true' || element.matches(':disabled')) return undefined;
    if (element.hasAttribute('aria-hidden') && IN_RESERVE.test(element.getAttribute('style') ?? '')) return undefined;
    const candidate = {
      kind: verdict.kind,
      isGuess: verdict.isGuess,
      isListening: verdict.isListening,
      element,
      widget: widgetOf(element, role),
      area,
      outer,
      fragment: this.#fragmentOf(element),
      isBackdrop: false,
      mayOpenOnHover: delegatesHover,
      isInHeading,
      bar,
    };
    this.candidates.push(candidate);
    return candidate;
  }

  /** Gives the context of its children, or nothing if they are out of reach. */
  #visit(tag: Tag, given: Context): Context | undefined {
    const { node: element, localName, role } = tag;
    if (UNSHOWN.has(localName)) return undefined;
    // A radio button is often hidden behind its label.
    if ((tag.isHidden || tag.isStyledAway) && !isToggle(element)) return undefined;
    if (localName === 'a' && leadsAway(element) && !this.#fragmentOf(element)) {
      // A portal's tabs are links that show their list on hover. Listeners on links are for tooltips and prefetching.
      if (element.matches('[onmouseover], [onmouseenter], [aria-haspopup]'))
        this.#add(element, sure('hover'), role, given);
      return undefined;
    }
    let context = given;
    if (isDialog(tag)) {
      if (!noteDialog(element) || role === 'alertdialog') return undefined;
      // What listens around a dialog is its backdrop.
      for (let at = context.outer; at && at.widget === 'plain' && !isRow(at.element); at = at.outer)
        at.isBackdrop = true;
      context = { ...context, area: 'dialog', outer: undefined };
    } else if (localName === 'main' || localName === 'article' || role === 'main')
      context = { ...context, isInMain: true };
    else if (
      context.area === 'content' &&
      !context.isInMain &&
      (localName === 'nav' || localName === 'header' || localName === 'footer' || (role !== '' && MENU_ROLE.test(role)))
    )
      context = { ...context, area: 'menu' };

    if (localName === 'thead' || role === 'columnheader') context = { ...context, isInHeading: true };
    else if (role === 'tablist' || role === 'radiogroup') context = { ...context, bar: element };

    const handlers = handlersOf(element, true);
    const { hears, isAppRoot } = handlers;
    const hearsClicks = (hears & HEARS.press) !== 0;
    if (hearsClicks) for (const each of delegatesOf(element)) this.#delegated.add(each);
    if (hears & HEARS.scroll && !isAppRoot && !/^(?:body|input|textarea)$/.test(localName))
      this.scrollers.push(element);
    const verdict = this.#judge(tag, handlers, context);
    const candidate = verdict && this.#add(element, verdict, role, context);
    if (localName === 'select' || (localName === 'svg' && !element.querySelector('text'))) return undefined;
    if (!hears && !candidate) return context;
    const delegatesHover =
      context.delegatesHover ||
      ((hears & HEARS.hover) !== 0 && !isAppRoot && listensFor(element, /^(?:mouse|pointer)over$/));
    const hearer = hearsClicks && !isAppRoot ? element : context.hearer;
    const { area, isInMain, isInHeading, bar } = context;
    const outer = candidate ?? context.outer;
    return { heard: context.heard | hears, hearer, outer, area, isInMain, isInHeading, bar, delegatesHover };
  }

  constructor() {
    const heard = handlersOf(document).hears | handlersOf(window).hears;
    const delegatesHover = listensFor(document, /^(?:mouse|pointer)over$/) && !handlersOf(document).isAppRoot;
    const pending = [...childrenOf(rootOf(document))];
    const contexts: Context[] = [{ ...OUTERMOST, heard, delegatesHover }];
    watch(document);
    for (let tag = pending.pop(); tag; tag = pending.pop()) {
      let context = this.#visit(tag, contexts.pop() as Context);
      if (!context) continue;
      const shadow = platform.shadowOf(tag.node);
      if (shadow) {
        watch(shadow);
        context = { ...context, heard: context.heard | handlersOf(shadow).hears };
      }
      const children =
        shadow || tag.localName === 'slot'
          ? shownItems(tag).filter((item) => typeof item !== 'string')
          : childrenOf(tag);
      for (let at = children.length - 1; at >= 0; at--) {
        pending.push(children[at] as Tag);
        contexts.push(context);
      }
    }
  }
}

/** Both lists are in the order in which the page shows them. */
export const survey = (): Pick<Survey, 'candidates' | 'scrollers'> => new Survey();
