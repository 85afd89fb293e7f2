// What passes between the explorer and its script inside a page.
import type { Submission } from '../../core/fetch.ts';

/** The global that the script leaves in a browser's page. */
export const EXPLORER = '__nephilaExplorer';

/** What a control says that it is. An `opener` shows a menu or a list of options, and an `expander` shows content. */
export const WIDGETS = ['plain', 'tab', 'option', 'radio', 'checkbox', 'menuitem', 'opener', 'expander'] as const;
export type Widget = (typeof WIDGETS)[number];
/** These put other content in the place of what was there. */
export const SWITCH = /^(?:tab|option|radio|checkbox)$/;

/** `menu` is the site's navigation, its header and its footer. */
export const AREAS = ['content', 'menu', 'dialog'] as const;
export type Area = (typeof AREAS)[number];

/** The label of an action that scrolls a box to the right, or back. */
export const SIDEWAYS = 'sideways';

/** Marks, in a view's content, a text that is in the page and is styled away. */
export const UNSEEN = '\0';

/** Marks, in a view's content, a link's target. */
export const LINK = '\x01';
export const isLink = (item: string): boolean => item.startsWith(LINK);

/** Something that a visitor could do. The script only describes it; whether it is safe is judged outside. */
export interface Action {
  id: number;
  kind: 'click' | 'hover' | 'choose' | 'scroll';
  /** What the visitor reads. */
  label: string;
  /** What the author wrote about it: its id, classes, title and handler. */
  hint: string;
  /** The same for actions that look alike and stand side by side. */
  group: string;
  /** Only its looks suggest that it does anything. */
  isGuess: boolean;
  /** It has a listener of its own for clicks. */
  isListening: boolean;
  widget: Widget;
  /** It is selected, or open, already. */
  isOn: boolean;
  area: Area;
  /** The same for the members of one tab bar, radio group or select, and higher for those further down the page. */
  set: number;
  /** It belongs to a form that is there to be filled in and sent. */
  inForm: boolean;
  /** What that form has to be filled in: `personal` is a message, a password, an answer and the like. */
  asksFor: 'nothing' | 'words' | 'personal';
  /** It is a row or a card of a list, or stands in one. */
  isInRecord: boolean;
  /** The first texts of that record, a line each. */
  record: string;
  /** The URL that its list item links to, as one of a navigation tree does. */
  branch: string;
  /** It is a link to this fragment of the page's own URL, which names no place in the page. */
  fragment?: string;
}

export interface View {
  url: string;
  /** The page shows what its URL says, and so each URL is a page of its own. */
  hasRouter: boolean;
  /** The fragment of its URL names one of its elements. */
  isAtPlace?: boolean;
  /** Its texts and link targets. Absent when nothing has changed since the last view, or there is nothing to do. */
  content?: string[];
  /** How much of that text is in code samples. */
  codeLength?: number;
  /** Where in the content the texts of links are. */
  linkTexts?: number[];
  /** How the URLs of its images end. */
  pictures?: string[];
  /** Absent when they are as they were. */
  actions?: Action[];
  /** A dialog has opened since the page loaded, and is still there. */
  hasDialog: boolean;
  /** Its robots meta tag says `noindex` and `nofollow`. */
  isClosed: boolean;
  /** The forms that it has tried to send since the last view. */
  sent: Submission[];
}

export interface FormQuery {
  selector?: string;
  names: string[];
}

export type Order =
  /** Answered with a `View`. With `whole`, that has the content even of a page with nothing to do. */
  | { do: 'look'; whole: boolean }
  /** A scroll may begin again at the `top`, or go straight to the `end`. */
  | { do: 'act'; id: number; to?: 'top' | 'end' }
  | { do: 'back' }
  /** Answered with whether the page listens for changes of its URL. */
  | { do: 'ask-router' }
  /** Tells the app that its URL is now this. Answered with whether it was told, which takes a clock that is near `time`. */
  | { do: 'route'; url: string; time: number }
  | { do: 'close-dialog' }
  /** Answered with the values that each field offers, or with null if there is no such form. */
  | { do: 'offer'; form: FormQuery }
  | { do: 'send'; form: FormQuery; values: string[] };
