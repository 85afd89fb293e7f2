// What passes between the frontier, a visit and the store.

import type { Differences } from './change.ts';
import type { FormBody, HeaderMap } from './fetch.ts';
import type { Fingerprint } from './fingerprint.ts';
import type { Outcome, Reason, SkipReason, Warning } from './outcome.ts';
import type { Fields, Link, PageKind, PageMeta, RendererName } from './record.ts';
import type { Loaded } from './resource.ts';
import type { Place } from './sections.ts';
import type { CanonicalUrl } from './url.ts';
import { urlOf } from './url.ts';
import type { Wall, WallKind } from './wall.ts';

/** Why a URL is visited again: its time has come, a sitemap says so, or it is to be read by new rules. */
export type Cause = 'due' | 'hint' | 'reread';

/** A URL with its place in the crawl. */
export interface Task extends CanonicalUrl {
  id: number;
  depth: number;
  parent: string | null;
  anchor: string | null;
  /** Lower goes first. */
  rank: number;
  /** How often it has failed so far. */
  attempts: number;
  schemeGuessed: boolean;
  /** Only pages with nothing new have linked to it. */
  isDoubtful?: boolean;
  /** A link has shown that it might change the site. */
  isUnsafe?: boolean;
  /** A feed or a sitemap among the seeds lists it, which puts it in scope. */
  isEntry?: boolean;
  /** The form whose result it is. */
  post?: FormBody;
  revisit?: Cause;
}

export interface Skip {
  reason: SkipReason;
  detail: string;
}

/** A URL that a visit came across. */
export interface Outlink extends CanonicalUrl {
  anchor: string;
  /** The target of a redirect takes the depth, parent and anchor of the URL that it stands for. */
  isRedirectTarget: boolean;
  skip?: Skip;
  /** From plug-ins. Each point moves it one depth ahead in the queue. */
  score?: number;
  /** It was in doubt before, and this link is not new. */
  isDoubtful?: boolean;
  /** It might change the site, whatever other links to it show. */
  isUnsafe?: boolean;
  isEntry?: boolean;
  post?: FormBody;
}

export interface ResponseFacts {
  status: number;
  headers: HeaderMap;
  contentType: string;
  fetchedAt: number;
  elapsedMs: number;
  /** A secret or a login's session was sent for the page. */
  restricted: boolean;
}

/** Phrases of the main content that stand out, for search to weigh. */
export type Emphasis = Record<'headings' | 'bold' | 'large', string[]>;

/** Rises whenever the same page would be read as another text. Texts of two versions are never compared. */
export const EXTRACTION_VERSION = 2;

/** What was read out of a page, which the store keeps compressed. The site's boilerplate is still in it. */
export interface PageText {
  text: string;
  markdown: string;
  fullText: string;
  /** The lines that the Markdown has besides the text, such as captions and footnotes. */
  asides?: string;
  places?: Place[];
  kind?: PageKind;
  /** The `EXTRACTION_VERSION` that read it. */
  version?: number;
  emphasis?: Emphasis;
  /** `--main` chose the content, or it is a file's, so the boilerplate is not taken out of it. */
  isChosen?: boolean;
  /** Without its spaces. The page's own part begins there, though the main text may begin later. */
  h1?: string;
  meta?: PageMeta;
  fields?: Fields;
  rows?: Fields[];
}

/** What a page's scripts and its exploration left, besides the page's markup once it had loaded. */
export interface RenderArtefacts {
  /** `location.href` at the end. */
  url: string;
  states: string[];
  /** The first state holds all that the page showed when it had loaded. */
  coversLoad: boolean;
  /** The states add nothing but the links of the site's navigation. */
  onlyNavigation?: boolean;
  /** That state with its `<style>` elements, which `states` lack, if it has any. */
  styledState?: string;
  /** The JSON that it fetched. */
  data: { url: string; text: string }[];
}

/** All that is needed to extract from a page again. */
export interface RawContent {
  /** As it was served. */
  body: Uint8Array;
  /** After its scripts. */
  rendered?: string;
  artefacts?: RenderArtefacts;
  /** When the body came. A refresh may have confirmed it since. */
  fetchedAt?: number;
}

export interface PageContent {
  title: string;
  encoding: string | null;
  renderer: RendererName;
  warnings: Warning[];
  links: Link[];
  /** Compressed. Absent for a page that is read for its links and not stored. */
  packed?: { text: Uint8Array; body: Uint8Array; rendered?: Uint8Array; artefacts?: Uint8Array };
  /** The names of the last three among the store's bodies, if they have been put there. */
  digests?: { body: string; rendered?: string; artefacts?: string };
  /** What its scripts fetched, where the crawl archives that. */
  loaded?: Loaded[];
  /** Its lines, hashed, from which the site's boilerplate is learnt. */
  lineKeys?: number[];
  fingerprint?: Fingerprint;
  /** The key of the URL that it names as its own. */
  canonical?: string;
  /** The wall that it has the shape of. */
  wall?: Wall;
}

/** What became of one URL. */
export interface UrlOutcome extends CanonicalUrl {
  outcome: Outcome;
  reason?: Reason;
  detail?: string;
  redirectTo?: string;
  duplicateOf?: string;
  /** The key of a stored page that becomes a copy of this one. */
  displaces?: string;
  /** What came in place of the page. */
  wall?: WallKind;
  /** For a pending URL: when to try it again. */
  retryAt?: number;
  /** An outage was to blame, so this try does not count. */
  isSpared?: boolean;
  /** The URL is as it was, so its page keeps its time and its place. */
  isUnchanged?: boolean;
  response?: ResponseFacts;
  content?: PageContent;
}

/** The ways in which a store may lose all that it has of a page. The number stands for the text that takes its place. */
export type Loss = 'gone' | 'redirect' | 'noindex' | `${'noindex' | 'rewritten'} ${number}`;

/** How a revisit ended. */
export interface Recheck {
  /**
   * `same` and `different` are written as any visit is. The others leave the page alone: the server has `confirmed` it;
   * it `failed`; its loss is `held` until it is confirmed; a rule `passed` it over; or it could be stored now, and `needs-room` under a limit.
   */
  finding: 'same' | 'different' | 'confirmed' | 'failed' | 'held' | 'passed' | 'needs-room';
  /** The longest that it may wait. */
  every: number;
  differences?: Differences;
  /** With `failed`, it is held until a later round agrees. */
  held?: Loss;
  isWalled?: boolean;
  /** Why it `failed`. */
  setback?: Pick<UrlOutcome, 'reason' | 'detail' | 'response'>;
  /** The page has moved behind a login, or may have. */
  isRestricted?: boolean;
}

export interface Visit {
  task: Task;
  /** The URLs that redirected on the way, the task's own first. */
  redirects: UrlOutcome[];
  /** Where the visit ended. */
  end: UrlOutcome;
  found: Outlink[];
  /** How its page stands to those in the store: it is a `duplicate` of one, `near` one, or the `original` of one. */
  likeness?: 'duplicate' | 'near' | 'original';
  /** The page brought nothing new, so its links are in doubt. */
  hasNothingNew?: boolean;
  /** Absent from a revisit that is to be tried again. */
  recheck?: Recheck;
}

/** A visit that ended at its own URL, and found no link. */
export const endedAs = (task: Task, end: Omit<UrlOutcome, keyof CanonicalUrl>): Visit => ({
  task,
  redirects: [],
  end: { ...end, ...urlOf(task) },
  found: [],
});

/** Whether a revisit has found the page that the store has, changed or not. */
export const isStoredAlready = ({ recheck }: Visit): boolean =>
  recheck?.finding === 'same' || recheck?.differences !== undefined;

/** A page as it reads under new rules. */
export interface Revision {
  id: number;
  url: string;
  content: PageContent;
  /** A plug-in drops it. Its copy is kept, so that other rules may bring it back. */
  skip?: Skip;
  found: Outlink[];
}

/** A stored page that could not be read again. It loses its text, and keeps its copy. */
export type Withdrawal = Required<Pick<Revision, 'id' | 'skip'>>;
