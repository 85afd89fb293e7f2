// Firecrawl's options for one page, and what each means here.
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import type { ScrapeOrder } from '../../service/remote/scrape/types.ts';
import { attribution, headers, NEEDS_CLOUD, NEEDS_MODEL, refused, selector, text, timeout, typed } from './fields.ts';

const MOST = { actions: 50, waitMs: 60_000, selectors: 50 };
const NO_OCR = 'it needs OCR';
const NO_PDF_PAGES = 'a PDF is read whole, as one text';

const of = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.strictObject({ type: z.literal(type), ...shape });

const screenshot = of('screenshot', {
  fullPage: z.boolean().optional(),
  quality: z.int().min(1).max(100).optional(),
  viewport: z.strictObject({ width: z.int().min(1).max(3840), height: z.int().min(1).max(4320) }).optional(),
});

const format = typed(
  z.discriminatedUnion('type', [
    z.strictObject({ type: z.enum(['markdown', 'html', 'rawHtml', 'links', 'images']) }),
    screenshot,
    of('attributes', { selectors: z.array(z.strictObject({ selector, attribute: text(100) })).max(MOST.selectors) }),
    of('changeTracking', {
      modes: z.array(typed(of('git-diff', {}), { json: NEEDS_MODEL })).optional(),
      tag: text(200).optional(),
      schema: refused(NEEDS_MODEL),
      prompt: refused(NEEDS_MODEL),
    }),
  ]),
  {
    ...Object.fromEntries(
      ['summary', 'json', 'question', 'highlights', 'query', 'branding', 'product', 'menu'].map((type) => [
        type,
        NEEDS_MODEL,
      ]),
    ),
    audio: NEEDS_CLOUD,
    video: NEEDS_CLOUD,
  },
);

const PAPER = ['A0', 'A1', 'A2', 'A3', 'A4', 'A5', 'A6', 'Letter', 'Legal', 'Tabloid', 'Ledger'] as const;
const wait = z.int().min(0).max(MOST.waitMs);

const action = z.discriminatedUnion('type', [
  of('wait', { milliseconds: wait.optional(), selector: selector.optional() }).refine(
    (own) => (own.milliseconds === undefined) !== (own.selector === undefined),
    'give either milliseconds or a selector',
  ),
  of('click', { selector, all: z.boolean().optional() }),
  of('write', { text: text(20_000) }),
  of('press', { key: text(20).min(1) }),
  of('scroll', { direction: z.enum(['up', 'down']).default('down'), selector: selector.optional() }),
  of('scrape', {}),
  of('executeJavascript', { script: text(100_000) }),
  screenshot,
  of('pdf', {
    format: z.enum(PAPER).optional(),
    landscape: z.boolean().optional(),
    scale: z.number().min(0.1).max(2).optional(),
  }),
]);

const parser = typed(
  of('pdf', {
    mode: refused(NO_OCR, 'fast', 'auto'),
    maxPages: refused(NO_PDF_PAGES),
    pages: refused(NO_PDF_PAGES),
    pageMarkdown: refused(NO_PDF_PAGES),
    pageMarkers: refused(NO_PDF_PAGES),
    blocks: refused(NO_PDF_PAGES),
  }),
  { image: NO_OCR },
);

export const location = z
  .strictObject({
    country: refused(`${NEEDS_CLOUD}, for a proxy there`),
    languages: z.array(text(35)).max(10).optional(),
  })
  .optional();

export const ENTERPRISE = { threatProtection: refused(NEEDS_CLOUD), auditMetadata: refused(NEEDS_CLOUD) };
export const TOOLS = { domainTools: refused(NEEDS_CLOUD), toolDetail: refused(NEEDS_CLOUD) };

export const SCRAPE_FIELDS = {
  formats: z.array(format).max(20).optional(),
  headers: headers.optional(),
  includeTags: z.array(selector).max(MOST.selectors).optional(),
  excludeTags: z.array(selector).max(MOST.selectors).optional(),
  onlyMainContent: z.boolean().default(true),
  timeout,
  waitFor: wait.optional(),
  actions: z.array(action).max(MOST.actions).optional(),
  parsers: z.array(parser).max(5).optional(),
  location,
  skipTlsVerification: z.boolean().optional(),
  fastMode: z.boolean().optional(),
  maxAge: z.int().min(0).optional(),
  minAge: z.int().min(0).optional(),
  storeInCache: z.boolean().default(true),
  lockdown: z.boolean().optional(),
  mobile: refused('it emulates no device; send a User-Agent among the headers'),
  removeBase64Images: z
    .literal(true, 'nephila does not support false: its Markdown never holds such images')
    .optional(),
  blockAds: z.literal(true, "nephila does not support false: it never loads adverts' and trackers' scripts").optional(),
  proxy: refused(NEEDS_CLOUD, 'basic', 'auto'),
  checkPromptInjection: refused(NEEDS_MODEL),
  redactPII: refused(NEEDS_MODEL),
  profile: refused(NEEDS_CLOUD),
  useMock: refused(NEEDS_CLOUD),
  alexandria: refused(NEEDS_CLOUD),
  ...ENTERPRISE,
  ...TOOLS,
  ...attribution,
};

export const scrapeOptions = z.strictObject(SCRAPE_FIELDS);
export type ScrapeOptions = z.output<typeof scrapeOptions>;

/** The names of the formats that a document is to have. */
export const formatsOf = ({ formats }: ScrapeOptions): string[] => formats?.map(({ type }) => type) ?? ['markdown'];

export function orderOf(options: ScrapeOptions): ScrapeOrder {
  const { formats = [], includeTags = [], actions, waitFor, maxAge, minAge, lockdown } = options;
  const find = <Type extends string>(type: Type) =>
    formats.find((own): own is (typeof formats)[number] & { type: Type } => own.type === type);
  const has = (type: string) => formats.some((own) => own.type === type) || undefined;
  const waits = (actions ?? []).map((own) => (own.type === 'wait' && own.milliseconds) || 0);
  if (waits.reduce((sum, ms) => sum + ms, waitFor ?? 0) > MOST.waitMs)
    throw usageError(`waitFor and the actions that wait may take ${MOST.waitMs} ms in all`);
  const languages = options.location?.languages ?? [];
  const hasLanguage = Object.keys(options.headers ?? {}).some((name) => /^accept-language$/i.test(name));
  const accepted = languages.length > 1 && !hasLanguage ? { 'Accept-Language': languages.join(', ') } : undefined;
  const given = { ...accepted, ...options.headers };
  const tracking = find('changeTracking');
  return {
    fetching: {
      headers: Object.keys(given).length > 0 ? given : undefined,
      locale: languages[0],
      insecure: options.skipTlsVerification || undefined,
      isQuick: options.fastMode || undefined,
      waitMs: waitFor || undefined,
      actions: actions?.length ? actions : undefined,
      screenshot: find('screenshot'),
    },
    reading: {
      only: includeTags.length > 0 ? includeTags : options.onlyMainContent ? [] : ['body'],
      without: options.excludeTags ?? [],
      html: has('html'),
      rawHtml: has('rawHtml'),
      images: has('images'),
      attributes: find('attributes')?.selectors,
      keepsPdf: options.parsers?.length === 0,
      tracking: tracking && { tag: tracking.tag, wantsDiff: Boolean(tracking.modes?.length) },
    },
    caching: {
      // A comparison with the last copy must not be given that very copy.
      maxAge: tracking ? 0 : maxAge,
      minAge,
      isCacheOnly: lockdown || minAge !== undefined,
      skipsCache: !options.storeInCache,
    },
  };
}
