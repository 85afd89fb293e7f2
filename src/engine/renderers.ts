// One job's way to the two engines and the explorer. None of their code loads until a page has scripts.

import type { Settings } from '../config/options/core.ts';
import { NephilaError } from '../core/errors.ts';
import type { Notify } from '../core/messages.ts';
import type { Renderers } from '../pipeline/render/renderers.ts';
import type { Explore } from '../render/explore/index.ts';
import type { WarmPages } from '../render/warm/index.ts';
import type { Runtime } from './runtime.ts';

let jobs = 0;

export function openRenderers(runtime: Runtime, settings: Settings, notify: Notify): Renderers {
  const own = `job ${++jobs}`;
  let explorer: Promise<Explore> | undefined;
  let warm: Promise<WarmPages> | undefined;
  let hasNoBrowser = false;
  return {
    light: {
      // No context serves two jobs, so only those behind a login need a process apart.
      render: async (page) =>
        (await runtime.light()).render({ ...page, isolation: page.isolation && `${own} ${page.isolation}` }),
    },
    browser: {
      // A tab keeps what its pages have loaded.
      render: async (page) =>
        (await runtime.browser(settings.browser)).render({ ...page, isolation: `${own} ${page.isolation}` }),
    },
    async explore(...values) {
      explorer ??= import('../render/explore/index.ts').then(({ createExplorer }) => createExplorer());
      return (await explorer)(...values);
    },
    async warm(...page) {
      warm ??= import('../render/warm/index.ts').then(({ WarmPages }) => new WarmPages());
      return (await warm).open(...page);
    },
    close: async () => (await warm)?.close(),
    async ifBrowser(work) {
      try {
        return hasNoBrowser ? undefined : await work();
      } catch (error) {
        if (!(error instanceof NephilaError) || error.code !== 'no-browser') throw error;
        if (!hasNoBrowser)
          notify(`Some pages may need a browser, and are stored as they came out without one: ${error.message}`, {
            code: 'needs-browser',
          });
        hasNoBrowser = true;
        return undefined;
      }
    },
  };
}
