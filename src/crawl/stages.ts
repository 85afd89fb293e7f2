import { createGate, type Gate } from '../fetch/index.ts';
import { Pace } from '../frontier/pace.ts';
import { createRules, type Rules } from '../frontier/rules.ts';
import { Scope } from '../frontier/scope.ts';
import { createAccess, type SiteAccess } from '../input/access.ts';
import type { CrawlSettings } from '../model/options/settings.ts';
import type { Renderer } from '../model/rendering.ts';
import { RequestBudget } from './budget.ts';
import { openSession, type Session } from './login/session.ts';
import { ReaderPool } from './reader/pool.ts';

/** Everything that a visit passes through. */
export interface Stages {
  settings: CrawlSettings;
  /** The addresses that the user gave. */
  starts: URL[];
  access: SiteAccess;
  session: Session;
  scope: Scope;
  rules: Rules;
  pace: Pace;
  budget: RequestBudget;
  gate: Gate;
  reader: ReaderPool;
  renderer: Renderer;
  browser: Renderer;
  close(): Promise<void>;
}

/** Nothing of the engine loads until a page has scripts. */
function lazyRenderer(load: () => Promise<Renderer>): Renderer {
  let engine: Promise<Renderer> | undefined;
  return {
    async render(job) {
      engine ??= load();
      return (await engine).render(job);
    },
    close: async () => (await engine)?.close(),
  };
}

/** Ports 80 and 443 count as one. */
const serverOf = (url: URL) => (url.protocol === 'ftp:' ? url.origin : url.host.replace(/:(80|443)$/, ''));

interface Keys {
  /** The `user:password` of start addresses, by origin. */
  passwords?: Record<string, string>;
  /** Where cookies are kept between runs. */
  sessionFile?: string;
}

export function openStages(settings: CrawlSettings, roots: { url: string; given: boolean }[], keys: Keys = {}): Stages {
  const starts = roots.filter((root) => root.given).map((root) => new URL(root.url));
  const startServers = new Set(starts.map(serverOf));
  const access = createAccess(settings, starts, keys.passwords);
  const pace = new Pace(settings);
  const budget = new RequestBudget(pace, settings.overall.maxRequests);
  const gate = createGate({
    pacer: budget,
    access,
    settingsFor: settings.at,
    isStartHost: (url) => startServers.has(serverOf(url)) || access.isNamed(url),
  });
  const session = openSession(settings.overall, access, gate, keys.sessionFile);
  const scope = new Scope(settings.overall, gate.resolveHost);
  for (const root of roots) scope.addRoot(new URL(root.url));
  scope.takeWidened();
  const reader = new ReaderPool();
  const renderer = lazyRenderer(async () => (await import('../render/light/index.ts')).createLightRenderer());
  const browser = lazyRenderer(async () =>
    (await import('../render/browser/index.ts')).createBrowserRenderer(settings.overall),
  );

  async function close() {
    gate.close();
    session.close();
    await Promise.all([reader.close(), renderer.close(), browser.close()]);
  }
  const rules = createRules(settings, scope, access.isLoggedIn);
  return { settings, starts, access, session, scope, rules, pace, budget, gate, reader, renderer, browser, close };
}
