/** How many of a group of like actions are tried in vain before the rest are left. Widgets that state a role get more. */
export const GROUP_PATIENCE = { page: 4, widget: 12, site: 12 };
/** How many more are tried then, spread evenly over the rest of a list, since its first items may be unlike the others. */
export const LIST_SAMPLES = 4;
/** How many of a list's controls may do nothing at all, on pages with like URLs, before they are left alone there. */
export const RECORD_PATIENCE = 20;
/** This many like controls are such a list even if they stand in no records. With fewer labels, each is tried. */
export const LONG_LIST = 8;
/** How many page numbers are tried in vain, once a `Next` has been through the pages. */
export const NUMBER_PATIENCE = 2;
/** How many elements that only look active are tried in vain, in a row. */
export const GUESS_PATIENCE = 8;
/** How many screenfuls in a row may change the page and show nothing new. */
export const SCROLL_PATIENCE = 4;
/** How many combinations of one filter with another may show nothing new, in a row. */
export const COMBINATION_PATIENCE = 3;
/** How many of a group are clicked a second time in vain, in case they go on giving. */
export const REPEAT_PATIENCE = 2;
/** A select of more than this many options gives only variants if it is in this many records, or they all follow one. */
export const VARIANTS = { options: 6, records: 6 };
/** What a scroll that makes no request counts for, of `--max-actions`. */
export const SCROLL_COST = 0.2;
/** How many actions may be taken again to get back to a control, for each that `--max-actions` allows. */
export const REPLAYS_PER_ACTION = 5;
/** How often a page is loaded again, for actions that others had taken out of view. */
export const MAX_RELOADS = 20;
/** A page that runs out of time after this many actions is loaded again with fresh time, up to this often. */
export const FRESH_TIME = { actions: 10, times: 3 };
/** In characters. What the site's search shows as it opens is content only if it is longer, or has a link. */
export const MAX_SEARCH_HINTS_LENGTH = 200;
/** An action that a site's pages skip is tried again this often, in case it has come to differ. */
export const RECHECK_EVERY = 50;

export const REMEMBERED_WIDGETS = 2000;
/** Their size is that of what they have shown, in characters. */
export const REMEMBERED_BRANCHES = { max: 20_000, maxSize: 8 * 1024 * 1024 };
/** Of the responses that one widget's first use keeps for its second. */
export const MAX_REMEMBERED_BYTES = 64 * 1024;
/** Of the responses that one page keeps for its replays. */
export const MAX_REPLAYED_BYTES = 8 * 1024 * 1024;
/** Of all the states kept for one page, in characters. */
export const MAX_STATES_LENGTH = 32 * 1024 * 1024;
/** Combinations of a form's values. */
export const MAX_FORM_TRIES = 1000;
