// A route that exploration has drawn on its way, kept until the crawl comes to it.
import type { Exchange, LivePage, Rendering, RenderJob } from '../../core/rendering.ts';
import type { Order, View } from '../explore/protocol.ts';
import { captureOf, keysOf } from './capture.ts';
import type { Route } from './checks.ts';
import { partsOf } from './parts.ts';

export interface Drawn {
  html: string;
  view: View;
  exchanges: Exchange[];
  /** The page that led there as it loaded, and as it was last seen. */
  before: string[];
  /** The data that it had asked for. */
  asked: Set<string>;
  isRestricted: boolean;
}

const renderingOf = ({ html, view }: Drawn): Rendering => ({
  html,
  url: view.url,
  navigations: [],
  warnings: [],
  missingApis: [],
});

export function routeOf(drawn: Drawn): Route | undefined {
  const capture = captureOf(drawn.view.url, renderingOf(drawn), drawn.exchanges);
  return capture && { ...capture, before: keysOf(drawn.before.flatMap(partsOf)), asked: drawn.asked };
}

/** Shows it to the job's visitor. Gives nothing if that wants to act, which takes a page that is running. */
export async function visitDrawn(drawn: Drawn, job: RenderJob): Promise<Rendering | undefined> {
  const refuse = () => Promise.reject(new Error('the page is not running'));
  const page: LivePage = {
    ask: async (order) => ((JSON.parse(order) as Order).do === 'look' ? JSON.stringify(drawn.view) : refuse()),
    settle: refuse,
    snapshot: async () => drawn.html,
    hasFailed: () => false,
  };
  const rendering = renderingOf(drawn);
  const network = job.openNetwork();
  try {
    await job.visitor?.(page, rendering);
    return rendering;
  } catch {
    return undefined;
  } finally {
    network.close();
  }
}
