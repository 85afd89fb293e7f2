import type { ComponentChildren } from 'preact';
import type { ChangeList } from '../../src/http/types.ts';
import type { Query } from '../lib/api.ts';
import { useFollowed } from '../lib/live.ts';
import { Await } from '../parts/states.tsx';
import { Pager } from '../parts/widgets.tsx';
import { Timeline } from './timeline.tsx';

const AT_A_TIME = 25;

/** One page of the changes that pass `filter`, kept up while a crawl runs. `children` stand in when there is none. */
export function Changes({ filter, page, children }: { filter: Query; page: number; children: ComponentChildren }) {
  const range = { limit: AT_A_TIME, offset: (page - 1) * AT_A_TIME };
  const loaded = useFollowed<ChangeList>('changes', { ...filter, ...range });
  return (
    <Await loaded={loaded}>
      {({ total, changes }) =>
        total === 0 ? (
          children
        ) : (
          <>
            <Timeline changes={changes} />
            <Pager page={page} pages={Math.ceil(total / AT_A_TIME)} isLoading={loaded.isLoading} />
          </>
        )
      }
    </Await>
  );
}
