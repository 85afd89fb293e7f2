// What the API responds with. These schemas describe; responses are not run through them.
import { z } from '@hono/zod-openapi';
import { CHANGE_KINDS } from '../../core/change.ts';
import { OUTCOMES } from '../../core/outcome.ts';
import { PAGE_KINDS } from '../../core/record.ts';
import { CRAWL_STATES } from '../../service/crawls/list.ts';
import type * as Api from '../types.ts';

export const RENDERERS = ['none', 'light', 'browser'] as const;

/** The compiler holds the keys to those of `Shape`. */
const objectOf = <Shape>(fields: Record<keyof Shape, z.ZodType>) => z.object(fields) as unknown as z.ZodType<Shape>;

const [string, int, number, boolean, unknown] = [z.string(), z.int(), z.number(), z.boolean(), z.unknown()];
const time = z.iso.datetime();
const maybeText = string.nullable();
const mapOf = (values: z.ZodType) => z.record(string, values);
const listOf = (fields: z.ZodRawShape) => z.object(fields).array();
const spans = int.array().array();

const CODED = { code: string, values: mapOf(unknown).optional(), field: string.optional() };

export const ERROR = objectOf<Api.ErrorBody>({ error: string, ...CODED }).openapi('Error');

const MESSAGE = objectOf<Api.Message>({ text: string, ...CODED }).openapi('Message');

const LIMIT = z.enum(['maxPages', 'maxRequests', 'maxTime']).nullable();

const HIT = objectOf<Api.Hit>({
  crawl: string,
  url: string,
  title: string,
  section: z.object({ url: string, heading: string }).nullable(),
  snippet: string,
  score: number,
  hasAllWords: boolean,
  type: string,
  date: maybeText,
  restricted: boolean,
  mark: z.object({ useful: boolean, isForAll: boolean }).nullable(),
  parts: mapOf(number).optional(),
  highlights: z.object({ title: spans, snippet: spans }),
}).openapi('Hit');

export const SEARCH_RESULT = objectOf<Api.SearchResult>({
  total: int,
  hits: HIT.array(),
  counts: mapOf(listOf({ name: string, count: int })),
  didYouMean: maybeText,
  isCorrected: boolean,
  isIndexing: boolean,
}).openapi('SearchResult');

const LINK = objectOf<Api.Link>({
  url: string,
  text: string,
  inScope: boolean,
  via: z.enum(['html', 'script', 'action']),
}).openapi('Link');

const URL_FIELDS = {
  id: int,
  url: string,
  title: string,
  outcome: z.enum(OUTCOMES),
  reason: maybeText,
  detail: maybeText,
  depth: int,
  status: int.nullable(),
  renderer: z.enum(RENDERERS).nullable(),
  kind: z.enum(PAGE_KINDS).nullable(),
  fetchedAt: time.nullable(),
  relevance: number.nullable(),
};

const LISTING_FIELDS = {
  ...URL_FIELDS,
  parentId: int.nullable(),
  anchor: maybeText,
  children: int,
  skippedChildren: int,
};

const LISTING = objectOf<Api.Listing>(LISTING_FIELDS).openapi('Listing');

export const PAGE_LIST = objectOf<Api.PageList>({
  total: int,
  rows: listOf({ ...LISTING_FIELDS, patterns: string.array() }),
});

export const LISTINGS = objectOf<Api.ListingPage>({ total: int, rows: LISTING.array() }).openapi('Listings');

const RECORD = objectOf<Api.PageRecord>({
  ...URL_FIELDS,
  redirectTo: maybeText,
  duplicateOf: maybeText,
  parent: maybeText,
  anchor: maybeText,
  headers: mapOf(string),
  contentType: maybeText,
  encoding: maybeText,
  changedAt: time.nullable(),
  text: string,
  markdown: string,
  fullText: string,
  links: LINK.array(),
  restricted: boolean,
  meta: mapOf(unknown),
  fields: mapOf(unknown),
  rows: mapOf(unknown).array(),
  topics: string.array(),
  warnings: listOf({ code: string, url: string.optional(), detail: string }),
}).openapi('Record');

export const PAGE_DETAILS = objectOf<Api.PageDetails>({
  record: RECORD,
  path: listOf({ id: int, url: string, title: string, anchor: maybeText }),
  useful: boolean.nullable(),
  patterns: string.array(),
});

export const PREVIEW = objectOf<Api.Preview>({
  url: string,
  fields: mapOf(unknown),
  rows: mapOf(unknown).array(),
  rowCount: int,
});

export const SCRIPT_ADDITIONS = objectOf<Api.ScriptAdditions>({
  served: int,
  rendered: int,
  text: string,
  links: LINK.array(),
  data: string.array(),
});

export const SITE_MAP = objectOf<Api.SiteMap>({ total: int, nodes: LISTING.array(), links: spans });

const CHANGE = objectOf<Api.ChangeEntry>({
  id: int,
  kind: z.enum(CHANGE_KINDS),
  at: time,
  url: string,
  title: string,
  detail: maybeText,
  restricted: boolean,
  cause: z.object({ reason: string, status: int.nullable(), url: maybeText }).nullable(),
  isCut: boolean,
  text: listOf({ before: string, removed: string, added: string, after: string }),
  fields: listOf({ name: string, before: unknown, after: unknown }),
  rows: listOf({ key: string, before: unknown, after: unknown }).optional(),
}).openapi('Change');

export const CHANGES = objectOf<Api.ChangeList>({ total: int, changes: CHANGE.array() });

export const REFRESH_REPORT = objectOf<Api.RefreshReport>({
  latest: z.object({ startedAt: time, added: int, changed: int, unchanged: int, gone: int, failed: int }).nullable(),
  total: int,
  failures: listOf({
    url: string,
    title: string,
    reason: maybeText,
    detail: maybeText,
    status: int.nullable(),
    at: time,
    isKept: boolean,
    isHeld: boolean,
  }),
});

const WORKER = objectOf<Api.Status['workers'][number]>({
  id: int,
  name: string,
  startedAt: time,
  seenAt: time,
  stored: int,
  rate: number,
  domains: string.array(),
  networks: string.array(),
});

const FOCUS = objectOf<Api.FocusReport>({
  judged: int,
  relevant: int,
  harvestRate: number,
  hubs: listOf({ url: string, title: string, score: number, relevantLinks: int }),
  interests: listOf({ pages: int, words: string.array() }),
});

const BROKEN_LINK = objectOf<Api.BrokenLink>({
  id: int,
  url: string,
  reason: maybeText,
  status: int.nullable(),
  detail: string,
  foundOn: string.array(),
  foundOnCount: int,
}).openapi('BrokenLink');

export const BROKEN_LINKS = objectOf<Api.BrokenLinks>({ total: int, links: BROKEN_LINK.array() });

export const STATUS = objectOf<Api.Status>({
  store: string,
  starts: string.array(),
  crawler: maybeText,
  startedAt: time.nullable(),
  finishedAt: time.nullable(),
  isReprocessing: z.boolean().describe('a reprocess has begun and not ended'),
  outcomes: mapOf(int),
  reasons: mapOf(int),
  renderers: mapOf(int),
  warnings: mapOf(int),
  pagesCutAsTraps: int,
  workers: WORKER.array(),
  focus: FOCUS.nullable(),
  hosts: listOf({ host: string, stored: int, pending: int, failed: int }),
  layers: listOf({ depth: int, stored: int, pending: int }),
  brokenLinks: BROKEN_LINK.array(),
  brokenLinkCount: int,
  slowPages: listOf({ url: string, ms: number }),
  templates: listOf({ example: string, pages: int, renderer: z.enum(RENDERERS), why: string }),
}).openapi('Status');

export const PROGRESS = objectOf<Api.LiveProgress>({
  state: z.enum(CRAWL_STATES),
  isOurs: boolean,
  outcomes: mapOf(int),
  refresh: mapOf(int).nullable(),
  error: maybeText,
  notices: string.array(),
  limit: LIMIT,
  failure: z.union([MESSAGE, z.null()]),
  messages: MESSAGE.array(),
}).openapi('Progress');

export const RATE = objectOf<Api.Rate>({ step: int, points: listOf({ at: time, perSecond: number }) });

export const OPTION_FIELD = objectOf<Api.OptionField>({
  name: string,
  flag: string,
  group: string,
  help: string,
  placeholder: string,
  choices: string.array(),
  default: string,
  remembered: maybeText,
  hadSecret: boolean,
  control: z.enum(['switch', 'choice', 'number', 'text', 'password', 'lines']),
});

export const SESSION = objectOf<Api.Session>({
  version: string,
  searchOnly: boolean,
  needsToken: boolean,
  isAdmitted: boolean,
}).openapi('Session');

const CRAWL_LISTING = objectOf<Api.CrawlListing>({
  name: string,
  urls: string.array(),
  state: z.enum(CRAWL_STATES),
  limit: LIMIT,
  ...(Object.fromEntries(OUTCOMES.map((outcome) => [outcome, int])) as Record<Api.Outcome, typeof int>),
  startedAt: time.nullable(),
  finishedAt: time.nullable(),
}).openapi('Crawl');

export const CRAWL_LIST = objectOf<Api.CrawlList>({ crawls: CRAWL_LISTING.array(), only: maybeText });

export const ERASURE = objectOf<Api.Erasure>({ name: string, pages: int, addresses: int, examples: string.array() });
