// Runs one page's scripts in one engine, explores it, and reads what comes of that.

import { decodeText } from '../../base/encoding/index.ts';
import type { CrawlSettings } from '../../config/options/core.ts';
import type { Access } from '../../core/access.ts';
import type { Warning } from '../../core/outcome.ts';
import type {
  Exploration,
  PageNetwork,
  PageRequest,
  PageResponse,
  Rendering,
  RenderJob,
} from '../../core/rendering.ts';
import type { Loaded } from '../../core/resource.ts';
import type { Redactor } from '../../core/secrets/known.ts';
import { jsonPathsOf, rulesOf } from '../../core/source.ts';
import type { Fetcher } from '../../fetch/fetcher.ts';
import type { VisitContext } from '../context.ts';
import type { Hooks, ScriptReport, ScriptWatcher } from '../hooks.ts';
import type { FetchedData } from '../parser/data.ts';
import type { ParseResult } from '../parser/parse.ts';
import type { Parser } from '../parser/pool.ts';
import type { Scanned } from '../scan.ts';
import { dataRecorder } from './loaded-data.ts';
import type { Renderers } from './renderers.ts';
import { readsUnchecked } from './unchecked-rules.ts';

export interface ScriptParts {
  settings: CrawlSettings;
  access: Access;
  fetcher: Pick<Fetcher, 'openPageNetwork' | 'identity'>;
  renderers: Renderers;
  parser: Parser;
  hooks: Hooks;
}

export interface ScriptedPage extends Scanned {
  /** Of its markup. */
  length: number;
  encoding: string;
}

type Explored = Rendering & { exploration?: Exploration };

export interface ScriptRun extends Explored {
  renderer: 'light' | 'browser';
  /** Absent when the scripts had to be stopped. */
  parsed?: ParseResult;
  hadData: boolean;
  /** The URLs of that data. Absent if some came by another method than GET, or by a socket. */
  dataUrls?: string[];
  /** What it fetched as it loaded. */
  loadedData: FetchedData[];
  /** Some of that data was an empty list. */
  hadEmptyList: boolean;
  /** A request failed in a way that may pass, so another run might show more. */
  wasUnlucky: boolean;
  reports: ScriptReport[];
  /** Its scripts had a login's storage, or a secret was sent for their data. */
  restricted: boolean;
  loaded?: Loaded[];
}

const MAX_EMPTY_LIST_BYTES = 200;

/** JSON such as `[]` or `{"comments":[],"total":0}`. */
const isEmptyList = (body: Uint8Array) =>
  body.length <= MAX_EMPTY_LIST_BYTES && /(?:^|":)\s*\[\s*\]/.test(Buffer.from(body).toString());

function watched(
  network: PageNetwork,
  onResponse: (request: PageRequest, response: PageResponse | undefined) => void,
): PageNetwork {
  return {
    ...network,
    async fetch(request, signal) {
      const response = await network.fetch(request, signal);
      onResponse(request, response);
      return response;
    },
    branch: () => watched(network.branch(), onResponse),
  };
}

/** Hears the responses to a page's scripts, for what they show of its data. */
function hearResponses(page: URL, watchers: ScriptWatcher[], trace: VisitContext['trace']) {
  const heard = {
    hadData: false,
    hadEmptyList: false,
    onlyGets: true,
    dataUrls: new Set<string>(),
    settled: new Set<string>(),
  };
  function hear(request: PageRequest, response: PageResponse | undefined) {
    const { method, url, destination } = request;
    if (destination === 'socket') {
      const hasMessage = response !== undefined && Buffer.from(response.body).includes('"message"');
      heard.hadData ||= hasMessage;
      heard.onlyGets = false;
      if (hasMessage || !response) trace?.(`  socket ${url}: ${hasMessage ? 'messages' : 'not opened'}`);
      return;
    }
    for (const watcher of watchers) watcher.hear(request, response);
    const status = response?.status;
    const data = destination === 'data' && status === 200 ? response?.body : undefined;
    heard.hadData ||= data !== undefined;
    heard.onlyGets &&= data === undefined || method === 'GET';
    if (data) heard.dataUrls.add(url);
    heard.hadEmptyList ||= data !== undefined && isEmptyList(data) && new URL(url).host === page.host;
    if (status !== undefined && status < 500 && status !== 429) heard.settled.add(url);
    trace?.(`  ${method} ${url}: ${status ?? 'no answer'}`);
  }
  return { heard, hear };
}

function traceEnd({ exploration, warnings, missingApis }: Explored, trace: (line: string) => void): void {
  for (const { code, detail, url } of warnings) trace(`  ${code}: ${detail}${url ? ` (${url})` : ''}`);
  if (missingApis.length > 0) trace(`  Missing APIs that the page looked for: ${missingApis.join(', ')}`);
  if (exploration) trace(`  Exploration: actions ${exploration.actions}, states kept ${exploration.states.length}`);
}

const withoutSecrets = ({ html, url, navigations, warnings, exploration }: Explored, redactor: Redactor) =>
  redactor.value({ html, url, navigations, warnings, exploration });

export async function runScripts(
  renderer: ScriptRun['renderer'],
  page: ScriptedPage,
  { task, signal, trace, isProbe, drive }: VisitContext,
  { settings, access, fetcher, renderers, parser, hooks }: ScriptParts,
  onAction?: () => void,
): Promise<ScriptRun> {
  const { url, response, encoding, form } = page;
  const { types, userAgent, locale, scriptTimeout, waitFor, explore, maxActions, warmPages, thirdParty } =
    settings.at(url);
  const rules = rulesOf(settings.at(url));
  const obeysRobots = !isProbe && !settings.at(url).ignoreRobots && !settings.at(url).ignoreNoindex;
  const isMember = access.isLoggedIn(url);
  const readsData = jsonPathsOf(rules).length > 0;
  const recorder = dataRecorder(readsData);
  const watchers = hooks.of('watchScripts').flatMap((watch) => watch(url) ?? []);
  const { heard, hear } = hearResponses(url, watchers, trace);
  const localStorage = hooks.find('localStorage', url);
  let restricted = Boolean(localStorage?.length);
  const onRestricted = () => {
    restricted = true;
  };
  const loaded: Loaded[] | undefined = hooks.find('archives') ? [] : undefined;
  const onLoaded = loaded && ((each: Loaded) => void loaded.push(each));
  const job: RenderJob = {
    url: url.href,
    // Not as it was scanned: its scripts need their tokens.
    html: decodeText(response.body, { fallback: encoding }).text,
    body: response.body,
    encoding,
    contentType: page.facts.contentType,
    referrer: task.parent ?? '',
    userAgent,
    locale,
    scriptTimeoutMs: scriptTimeout,
    waitFor,
    signal,
    isolation: isMember ? url.origin : '',
    identity: fetcher.identity(),
    localStorage,
    keepsStyles: loaded !== undefined,
    openNetwork: () => watched(recorder.record(fetcher.openPageNetwork(url, signal, onRestricted, onLoaded)), hear),
  };

  trace?.(`Running its scripts in ${renderer === 'light' ? 'the light engine' : 'a browser'}:`);
  // An app keeps its data, so a route may not ask for all that `json:` is to read, or an archive to keep.
  const needsFreshLoad = readsData || loaded !== undefined || readsUnchecked(rules) || waitFor !== undefined;
  const mayBeWarm = warmPages && !isProbe && !drive && !form && !task.post && !needsFreshLoad;
  const kind = [renderer, thirdParty, response.status, page.parsed.signature?.scripts].join();
  const warm = mayBeWarm
    ? await renderers.warm(renderers[renderer], job, {
        kind,
        isRepeatable: renderer === 'light',
        isRestricted: () => restricted,
      })
    : undefined;
  const engine = warm ?? renderers[renderer];
  const rendering: Explored = drive
    ? await drive(engine, job, renderer)
    : explore || form
      ? await renderers.explore(engine, job, {
          maxActions: explore ? maxActions : 0,
          form,
          isMember,
          obeysRobots,
          trace,
          onAction,
          watcher: warm?.watcher,
        })
      : await engine.render(job);
  signal.throwIfAborted();
  recorder.prepend(rendering.earlier?.exchanges ?? []);
  restricted ||= rendering.earlier?.isRestricted === true;
  if (trace) traceEnd(rendering, trace);

  const redactor = hooks.find('redactor', url, restricted || page.facts.restricted);
  if (redactor) Object.assign(rendering, withoutSecrets(rendering, redactor));
  const { exploration } = rendering;
  const parsed =
    rendering.html === undefined
      ? undefined
      : await parser.parse({
          kind: 'rendered',
          url: url.href,
          finalUrl: rendering.url,
          body: redactor?.bytes(response.body) ?? response.body,
          headers: response.headers,
          encoding,
          types,
          rules,
          html: rendering.html,
          exploration,
          wantsLines: page.parsed.lineKeys !== undefined,
          fetched: recorder.data().map((data) => (redactor ? { ...data, body: redactor.bytes(data.body) } : data)),
          isPrivate: isMember,
          servedText: page.parsed.packedText,
        });
  parsed?.warnings.push(...recorder.warnings());
  const reports = await Promise.all(watchers.map((watcher) => watcher.report()));
  const reported = reports.flatMap(({ warnings }) => warnings);
  const mayPass = ({ code, url: failed = '' }: Warning) =>
    code === 'request-failed' && !heard.settled.has(failed) && URL.parse(failed)?.host === url.host;
  return {
    ...rendering,
    warnings: [...(redactor?.value(reported) ?? reported), ...rendering.warnings],
    renderer,
    parsed,
    hadData: heard.hadData,
    dataUrls: heard.onlyGets ? [...heard.dataUrls] : undefined,
    loadedData: recorder.loadedData(),
    hadEmptyList: heard.hadEmptyList,
    wasUnlucky: rendering.warnings.some(mayPass) || reported.length > 0,
    restricted,
    loaded,
    reports,
  };
}
