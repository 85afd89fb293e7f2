// Undoes what exploration has done to an app, as far as a visitor could.
import type { LivePage, PageSession, RenderJob } from '../../core/rendering.ts';
import { withoutStyles } from '../../core/states.ts';
import type { Action } from '../explore/protocol.ts';
import { ask, look } from '../explore/step.ts';
import { offlineNetwork } from './offline.ts';
import { partsOf } from './parts.ts';

/** What an app's last exploration has left behind. */
export interface Traces {
  /** Those that changed the page, as they were before. */
  controls: Action[];
  /** The keys of the parts that they brought. */
  brought: Set<string>;
}

/** Deep enough that no route's parameters take it. */
const NOWHERE = '/-/-/-/-/-/-/-/-';

/** An app may tell its server which route it has come from. */
export const namesReset = (url: string): boolean => url.replace(/%2F/gi, '/').includes(NOWHERE);

function nowhereFrom(url: string): string {
  const { hash } = new URL(url);
  return new URL(hash ? (hash.startsWith('#!') ? '#!' : '#') + NOWHERE : NOWHERE, url).href;
}

/** A bare tag may be anybody's. */
const shows = (html: string, { brought }: Traces) =>
  partsOf(withoutStyles(html)).some(({ key, kind, value }) => brought.has(key) && (kind !== 'box' || value !== ''));

const nameOf = ({ kind, group, label }: Action) => [kind, group, label].join('\n');

/** Shuts what was opened in the app's frame, such as its menu. */
async function shut(page: LivePage, job: RenderJob, { controls }: Traces): Promise<void> {
  const { actions = [] } = await look({ page, job }, false);
  const opened = new Set(controls.filter(({ isOn }) => !isOn).map(nameOf));
  for (const action of actions) {
    const { id, isOn, widget } = action;
    if (!isOn || !opened.has(nameOf(action)) || (widget !== 'opener' && widget !== 'expander')) continue;
    await ask(page, { do: 'act', id });
    await page.settle();
  }
}

/**
 * Takes the app to a route that it lacks, so that it drops the last one's components, and their state with them.
 * Closes it, and gives nothing, if it goes on showing any of the traces.
 */
export async function reset(session: PageSession, job: RenderJob, traces?: Traces): Promise<PageSession | undefined> {
  let isClean = false;
  const away = await session.navigate({
    ...job,
    url: nowhereFrom(job.url),
    openNetwork: () => offlineNetwork(),
    keepsOpen: () => isClean,
    async visitor(page, { html = '' }) {
      isClean = !traces || !shows(html, traces);
      if (isClean || !traces) return;
      await shut(page, job, traces);
      isClean = !shows(await page.snapshot(), traces);
    },
  });
  return away?.session;
}
