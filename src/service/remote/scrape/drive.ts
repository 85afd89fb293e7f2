// A caller's actions, as a visit takes them.
import { isCapture, type PageAction } from '../../../core/page-actions.ts';
import type { RendererName } from '../../../core/record.ts';
import type { RenderJob } from '../../../core/rendering.ts';
import type { Fetcher } from '../../../fetch/fetcher.ts';
import { followRedirects } from '../../../fetch/redirect.ts';
import type { VisitContext } from '../../../pipeline/context.ts';
import type { Performance } from '../../../render/actions/index.ts';

const ASSETS = { most: 200, maxSize: 5_000_000, type: /^(image|font)\/|font|octet-stream/ };

/** They pass the fetcher's guards as any request does. */
function assetLoader(
  { fetchPage }: Pick<Fetcher, 'fetchPage'>,
  { url: referrer, signal }: RenderJob,
): RenderJob['loadAsset'] {
  let count = 0;
  return async (href) => {
    if (++count > ASSETS.most || !/^https?:/.test(href)) return undefined;
    const how = { referrer, signal, urgent: true, maxSize: ASSETS.maxSize, headers: { accept: 'image/*,*/*;q=0.8' } };
    const { result } = await followRedirects(new URL(href), { send: ({ url }) => fetchPage(url, how) });
    if (result.kind !== 'response' || result.status !== 200) return undefined;
    const type = result.headers['content-type'] ?? '';
    return ASSETS.type.test(type) ? { type, body: result.body } : undefined;
  };
}

/** A page may be run in both engines, so `performances` has what came of each. */
export function driverOf(actions: PageAction[], fetcher: Pick<Fetcher, 'fetchPage'>) {
  const performances = new Map<RendererName, Performance>();
  const drive: VisitContext['drive'] = async (renderer, job, name) => {
    const { runActions } = await import('../../../render/actions/index.ts');
    // A tab remembers the blanks that other pages got for their pictures.
    const pictured = { ...job, loadAsset: assetLoader(fetcher, job), isolation: `${job.isolation} pictures` };
    const { rendering, performance } = await runActions(renderer, actions.some(isCapture) ? pictured : job, actions);
    performances.set(name, performance);
    return rendering;
  };
  return { drive, performances };
}
