import { createGate, type Gate } from '../fetch/index.ts';
import { Pace } from '../frontier/pace.ts';
import { createRules, type Rules } from '../frontier/rules.ts';
import { Scope } from '../frontier/scope.ts';
import type { CrawlSettings } from '../model/options/settings.ts';
import type { Renderer } from '../model/rendering.ts';
import { RequestBudget } from './budget.ts';
import { ReaderPool } from './reader/pool.ts';

/** Everything that a visit passes through. */
export interface Stages {
  settings: CrawlSettings;
  scope: Scope;
  rules: Rules;
  pace: Pace;
  budget: RequestBudget;
  gate: Gate;
  reader: ReaderPool;
  renderer: Renderer;
  close(): Promise<void>;
}

/** Nothing of the engine loads until a page has scripts. */
function lazyRenderer(): Renderer {
  let engine: Promise<Renderer> | undefined;
  return {
    async render(job) {
      engine ??= import('../render/light/index.ts').then((light) => light.createLightRenderer());
      return (await engine).render(job);
    },
    close: async () => (await engine)?.close(),
  };
}

/** Ports 80 and 443 count as one. */
const serverOf = (url: URL) => url.host.replace(/:(80|443)$/, '');

export function openStages(settings: CrawlSettings, roots: { url: string; given: boolean }[]): Stages {
  const startServers = new Set(roots.filter((root) => root.given).map((root) => serverOf(new URL(root.url))));
  const pace = new Pace(settings);
  const budget = new RequestBudget(pace, settings.overall.maxRequests);
  const gate = createGate({
    pacer: budget,
    settingsFor: settings.at,
    isStartHost: (url) => startServers.has(serverOf(url)),
  });
  const scope = new Scope(settings.overall, gate.resolveHost);
  for (const root of roots) scope.addRoot(new URL(root.url));
  scope.takeWidened();
  const reader = new ReaderPool();
  const renderer = lazyRenderer();

  async function close() {
    gate.close();
    await Promise.all([reader.close(), renderer.close()]);
  }
  return { settings, scope, rules: createRules(settings, scope), pace, budget, gate, reader, renderer, close };
}
