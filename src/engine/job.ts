// Puts one job together: its guards, its fetcher, the steps of its visits, and its features.

import { overlay, withoutCleared } from '../config/options/settings.ts';
import { isChosen, setAmong } from '../config/options/spec.ts';
import type { CrawlRequest } from '../config/request.ts';
import type { FormPlan } from '../core/rendering.ts';
import { createSafety } from '../core/safety/index.ts';
import { SiteState } from '../core/site-state.ts';
import { createAccess } from '../fetch/access.ts';
import { createFetcher } from '../fetch/fetcher.ts';
import type { Servers } from '../frontier/politeness.ts';
import { Politeness } from '../frontier/politeness.ts';
import { createRules } from '../frontier/rules.ts';
import { Scope } from '../frontier/scope.ts';
import type { Visitor } from '../pipeline/context.ts';
import type { CrawlJob, Job, Plan } from '../pipeline/feature.ts';
import { readDocument } from '../pipeline/file-content.ts';
import { Hooks } from '../pipeline/hooks.ts';
import { ExpectedRuns } from '../pipeline/render/expected.ts';
import type { StepParts, Steps } from '../pipeline/steps.ts';
import { stepsOf } from '../pipeline/steps.ts';
import { StoredPosts } from '../pipeline/stored-posts.ts';
import { visit } from '../pipeline/visit.ts';
import { Chooser } from '../render/choice.ts';
import type { CrawlState, Store } from '../store/store.ts';
import { FEATURES } from './assemble.ts';
import { RequestBudget } from './budget.ts';
import { RunControl } from './control.ts';
import { namedUrlsIn, OPTIONS, readChoices, toSettings } from './options.ts';
import { openRenderers } from './renderers.ts';
import type { Root } from './roots.ts';
import { Roots } from './roots.ts';
import { Runtime } from './runtime.ts';
import { taskAt, visitToTheEnd } from './single-page.ts';

export interface JobOptions {
  signal: AbortSignal;
  notify?: Job['notify'];
  /** Whether a seed may be sent secrets. By default each may. */
  getsSecrets?(root: Root): boolean;
  /** Whether this user gave this very URL. By default each is theirs. */
  isOwnUrl?(url: string): boolean;
}

/** What the engine has of a job, besides what features see. */
interface Internals {
  readonly budget: RequestBudget;
  readonly roots: Roots;
  readonly servers: Servers;
  readonly steps: Steps;
  /** A visit, in all that features wrap it in. */
  visit: Visitor;
  close(): Promise<void>;
}

export type OpenJob = Job & Internals;
export type OpenCrawl = CrawlJob & Internals & { readonly control: RunControl };

/** A plan for a job that starts from nothing, or from what a store remembers. */
export function planOf(purpose: Plan['purpose'], request: CrawlRequest, earlier: CrawlState = {}): Plan {
  const remembered = readChoices(earlier.options ?? {});
  const choices = withoutCleared(overlay(remembered, request.choices));
  return { purpose, request, earlier, remembered, choices, settings: toSettings(choices) };
}

export async function checkPlan(plan: Plan): Promise<void> {
  for (const feature of FEATURES) await feature.check?.(plan);
}

function guardsOf({ settings, request }: Plan, given: Root[], form: FormPlan | undefined, options: JobOptions) {
  const { getsSecrets = () => true, isOwnUrl = () => true } = options;
  const seeds = given.filter((root) => root.given && getsSecrets(root)).map((root) => new URL(root.url));
  const hasCookies = setAmong(OPTIONS, 'startsSession', settings.overall).length > 0;
  const access = createAccess(settings, seeds, { passwords: request.passwords, hasCookies });
  const safety = createSafety({
    isLoggedIn: access.isLoggedIn,
    allowedAt: (url) => settings.at(url).allowAction,
    formFields: form?.fields.map(([name]) => name) ?? [],
  });
  const named = namedUrlsIn(settings.overall).map((url) => new URL(url));
  return { seeds, access, safety, roots: new Roots({ access, safety, isOwnUrl }, named) };
}

async function assemble(plan: Plan, given: Root[], options: JobOptions, store?: Store): Promise<OpenJob> {
  const { settings, purpose } = plan;
  const { signal, notify = () => {} } = options;
  const { form: formFile, render, locale, maxRequests } = settings.overall;
  const form = isChosen(formFile) ? (await import('../config/form-file.ts')).readFormFile(formFile) : undefined;
  const { seeds, access, safety, roots } = guardsOf(plan, given, form, options);

  const runtime = new Runtime(notify);
  const [parser, servers] = await Promise.all([runtime.parser(), runtime.servers()]);
  // The first page hears of a failure.
  if (render === 'light' && purpose !== 'reprocess') runtime.light(locale).catch(() => {});
  const resolve = async (url: URL): Promise<string[]> =>
    access.proxiesFor(url).length > 0 ? [] : fetcher.resolveHost(url.hostname);
  const politeness = new Politeness(settings, resolve, servers);
  const budget = new RequestBudget(politeness, store ? maxRequests : Infinity);
  const fetcher = createFetcher({
    safety,
    hostSlots: budget,
    access,
    settingsFor: settings.at,
    isSeedHost: (url) => !settings.overall.publicOnly && roots.mayBePrivate(url),
    onCredentials: (...sent) => hooks.find('credentials', ...sent),
  });
  const scope = new Scope(settings.overall, fetcher.resolveHost);
  roots.add(given, scope);
  scope.takeWidened();

  const hooks = new Hooks();
  const siteState = new SiteState(store?.repository.recall);
  const rules = createRules({
    settings,
    scope,
    safety,
    isLoggedIn: access.isLoggedIn,
    canRead: (url) => hooks.find('canRead', url) === true,
    filter: (url) => hooks.find('filter', url),
  });
  const renderers = openRenderers(runtime, settings.overall, notify);
  const shared = { settings, access, safety, scope, rules, fetcher, parser, renderers, siteState, hooks };
  const parts: StepParts = {
    ...shared,
    form,
    posts: new StoredPosts(form, safety),
    chooser: new Chooser(siteState),
    expectedRuns: new ExpectedRuns(),
    readDocument: async (file, signal) => readDocument(await runtime.documents(), file, signal),
  };
  const steps = stepsOf(parts);
  const wrapped: Visitor = (context) =>
    hooks.of('around').reduceRight<Visitor>(
      (next, around) => (own) => around(own, next),
      (own) => visit(own, steps),
    )(context);

  return {
    ...shared,
    plan,
    store,
    signal,
    seeds,
    politeness,
    budget,
    roots,
    servers,
    steps,
    notify,
    visit: wrapped,
    probe: (context) => visit({ ...context, isProbe: true }, steps),
    stepsWith: (others) => stepsOf({ ...parts, ...others }),
    readApart: (url, signal) => visitToTheEnd(taskAt(url, 1), { signal, isProbe: true }, { visit: wrapped, scope }),
    updateRoots: async () => roots.add((await store?.frontier.roots()) ?? [], scope),
    async close() {
      fetcher.close();
      await hooks.each('close');
      await renderers.close();
      await runtime.release();
    },
  };
}

async function withFeatures<Open extends OpenJob>(job: Open, crawl?: CrawlJob): Promise<Open> {
  try {
    for (const feature of FEATURES) {
      const hooks = (await feature.open?.(job)) ?? (crawl && (await feature.openCrawl?.(crawl)));
      if (hooks) job.hooks.add(hooks);
    }
    return job;
  } catch (error) {
    await job.close();
    throw error;
  }
}

/** A job without a store, which fetches single pages. */
export async function openJob(plan: Plan, options: JobOptions, roots?: Root[]): Promise<OpenJob> {
  const seeds = roots ?? plan.request.seeds.map(({ url }) => ({ url, given: true }));
  return withFeatures(await assemble(plan, seeds, options));
}

export async function openCrawl(plan: Plan, store: Store, options: JobOptions): Promise<OpenCrawl> {
  const job = await assemble(plan, await store.frontier.roots(), options, store);
  const crawl = { ...job, store, control: new RunControl() };
  return withFeatures(crawl, crawl);
}

/** What features have a store remember. */
export const featureState = ({ hooks }: Job): CrawlState =>
  Object.assign({}, ...hooks.features.map(({ state }) => state));
