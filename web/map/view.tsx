import type { SiteMap } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { useCrawlPath, useLive } from '../lib/live.ts';
import { useLoad } from '../lib/loading.ts';
import { changed, go, type Place } from '../lib/router.ts';
import { Await } from '../parts/states.tsx';
import { type Choice, Heading, Picker, Tabs } from '../parts/widgets.tsx';
import { Legend } from './colours.tsx';
import { Branch } from './outline.tsx';
import { Picture } from './picture.tsx';

function about(as: string | undefined, map?: SiteMap): string {
  if (as === 'outline') return t('Each address, under the page on which it was first found.');
  const what = t(
    as === 'graph'
      ? 'Pages that link to each other draw together. Menus and indexes are left out.'
      : 'The start is in the middle, and each ring is one link further away.',
  );
  return map && map.total > map.nodes.length
    ? `${what} ${t('These are the first {shown} of {total} addresses.', { shown: map.nodes.length, total: map.total })}`
    : what;
}

export function MapView({ query: { as, colour, skipped } }: Place) {
  // A picture that followed a running crawl would never hold still.
  const loaded = useLoad<SiteMap>(useCrawlPath()('map', { skipped }), useLive().crawl?.finishedAt);
  const colours: Choice[] = [
    ['', t('Colour by outcome')],
    ['renderer', t('Colour by renderer')],
    ['relevance', t('Colour by relevance')],
  ];
  const hasNoTopic = colour === 'relevance' && loaded.data?.nodes.every(({ relevance }) => relevance === null);
  return (
    <div class="stack">
      <Heading title={t('Map')} about={about(as, loaded.data)} />
      <div class="row">
        <Tabs
          name="as"
          label={t('Map')}
          look="segments"
          value={as}
          choices={[
            ['tree', t('Layers')],
            ['graph', t('Links')],
            ['outline', t('Outline')],
          ]}
        />
        <Picker name="colour" label={t('Colours')} value={colour} choices={colours} />
        <label class="check">
          <input type="checkbox" checked={Boolean(skipped)} onChange={() => go(changed({ skipped: !skipped }))} />
          {t('Skipped addresses too')}
        </label>
      </div>
      {hasNoTopic && <p class="notice">{t('Only a crawl with a topic judges relevance.')}</p>}
      {as === 'outline' ? (
        <div class="card outline">
          <Branch above={[]} look={{ by: colour, skipped: Boolean(skipped) }} />
        </div>
      ) : (
        <Await loaded={loaded}>
          {(map) => (
            <div class="card flush">
              <Picture key={as} map={map} isGraph={as === 'graph'} by={colour} />
              <Legend nodes={map.nodes} by={colour} />
            </div>
          )}
        </Await>
      )}
    </div>
  );
}
