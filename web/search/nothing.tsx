import type { SearchResult } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { type Query, withQuery } from '../lib/api.ts';
import { useLoad } from '../lib/loading.ts';
import { changed } from '../lib/router.ts';
import { Empty } from '../parts/states.tsx';
import { filtersIn, toggleFilter } from './query.ts';

const FILTERS_TRIED = 5;

function Without({ label, search, href }: { label: string; search: Query; href: string }) {
  const { total = 0, counts } = useLoad<SearchResult>(withQuery('search', { ...search, limit: 0 })).data ?? {};
  if (total === 0) return null;
  const types = label.includes('type:') && counts?.types.map(({ name }) => name).join(', ');
  return (
    <li>
      <a href={href}>
        {t('Without {filter}, {n} page matches|Without {filter}, {n} pages match', { filter: label, n: total })}
      </a>
      {types && <small class="muted"> ({types})</small>}
    </li>
  );
}

/** Tells which filter is to blame, by searching without each. */
export const Nothing = ({ q, like, name }: { q: string; like?: string; name?: string }) => (
  <Empty icon="search" title={t('No page matches')}>
    <p>{t('Try fewer or other words, or drop a filter.')}</p>
    <ul>
      {filtersIn(q)
        .slice(0, FILTERS_TRIED)
        .map((filter) => {
          // An empty query finds nothing, and every page has a length.
          const rest = toggleFilter(q, filter) || 'length:>=0';
          return <Without key={filter} label={filter} search={{ q: rest, like, name }} href={changed({ q: rest })} />;
        })}
      {name && (
        <Without
          label={t('the limit to “{name}”', { name })}
          search={{ q, like }}
          href={changed({ name: undefined })}
        />
      )}
    </ul>
  </Empty>
);
