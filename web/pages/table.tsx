import type { PageList } from '../../src/http/types.ts';
import {
  OUTCOME_CODES,
  outcomeName,
  RENDERER_CODES,
  reasonName,
  rendererName,
  warningName,
} from '../language/codes.ts';
import { type Phrase, t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { moment, percent } from '../lib/format.ts';
import { useFollowed } from '../lib/live.ts';
import { changed, hrefOf, type Place, pageOf } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { PageLink } from '../parts/links.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Badge, type Choice, Heading, Pager, Picker, Table, TextFilter } from '../parts/widgets.tsx';

const ROWS = 50;

/** Filters that other views lead to, which have no control here. */
const CHIPS: Record<string, (value: string) => string> = {
  reason: reasonName,
  warning: warningName,
  host: (host) => host,
  depth: (depth) => t('Layer {n}', { n: depth }),
};

/** Most skipped URLs are links to other sites, and would bury the pages. Whoever looks for one by name wants it all the same. */
const outcomeIn = ({ outcome, q, reason }: Place['query']) => outcome ?? (q || reason ? 'all' : undefined);

function Filters({ query }: Place) {
  const choices = (all: Phrase, codes: string[], nameOf: (code: string) => string): Choice[] => [
    ['', t(all)],
    ...codes.map((code): Choice => [code, nameOf(code)]),
  ];
  return (
    <div class="row toolbar">
      <TextFilter name="q" label={t('Filter by address or title')} value={query.q} />
      <Picker
        name="outcome"
        label={t('Outcome')}
        value={outcomeIn(query)}
        choices={choices('All but skipped', ['all', ...OUTCOME_CODES], (code) =>
          code === 'all' ? t('All outcomes') : outcomeName(code),
        )}
      />
      <Picker
        name="renderer"
        label={t('Renderer')}
        value={query.renderer}
        choices={choices('All renderers', RENDERER_CODES, rendererName)}
      />
      {Object.entries(CHIPS).map(
        ([name, label]) =>
          query[name] && (
            <a key={name} class="chip" href={changed({ [name]: undefined })} title={t('Remove this filter')}>
              {label(query[name])} <Icon name="close" />
            </a>
          ),
      )}
    </div>
  );
}

const Row = ({ row, hasRelevance }: { row: PageList['rows'][number]; hasRelevance: boolean }) => (
  <tr>
    <td>
      <PageLink url={row.url} title={row.title} />
    </td>
    <td>
      <Badge tone={row.outcome}>{outcomeName(row.outcome)}</Badge>
      {row.reason && <small>{whyOf(row)}</small>}
    </td>
    <td>{row.depth}</td>
    <td>{row.renderer && rendererName(row.renderer)}</td>
    <td>{row.fetchedAt && moment(row.fetchedAt)}</td>
    {hasRelevance && <td>{row.relevance !== null && percent(row.relevance)}</td>}
  </tr>
);

function Rows({ rows, query }: Pick<PageList, 'rows'> & Pick<Place, 'query'>) {
  const hasRelevance = rows.some(({ relevance }) => relevance !== null);
  function sorter(sort: string, label: Phrase, descendsFirst = false) {
    const isOn = query.sort === sort;
    return (
      <a
        href={changed({ sort, descending: isOn ? !query.descending : descendsFirst })}
        data-stay
        aria-current={isOn ? 'true' : undefined}
      >
        {t(label)} <span aria-hidden={!isOn}>{isOn ? (query.descending ? '↓' : '↑') : '↕'}</span>
      </a>
    );
  }
  const heads = [
    sorter('url', 'Page'),
    t('Outcome'),
    sorter('depth', 'Layer'),
    t('Renderer'),
    sorter('fetchedAt', 'Fetched', true),
  ];
  return (
    <div class="card flush">
      <Table kind="pages" hasLinks heads={hasRelevance ? [...heads, sorter('relevance', 'Relevance', true)] : heads}>
        {rows.map((row) => (
          <Row key={row.id} row={row} hasRelevance={hasRelevance} />
        ))}
      </Table>
    </div>
  );
}

export function PagesView(place: Place) {
  const { query } = place;
  const page = pageOf(place);
  const outcomes = outcomeIn(query) === 'all' ? { outcome: undefined } : { except: 'skipped' };
  const range = { page: undefined, limit: ROWS, offset: (page - 1) * ROWS };
  const loaded = useFollowed<PageList>('pages', { ...query, ...outcomes, ...range });
  return (
    <div class="stack">
      <Heading
        title={t('Pages')}
        about={
          <span role="status">{loaded.data ? t('{n} address|{n} addresses', { n: loaded.data.total }) : '…'}</span>
        }
      />
      <Filters {...place} />
      <Await loaded={loaded}>
        {({ total, rows }) =>
          total === 0 ? (
            <Empty icon="pages" title={t('No address matches')}>
              <a class="button" href={hrefOf('pages', { outcome: 'all' })}>
                {t('Clear the filters')}
              </a>
            </Empty>
          ) : (
            <>
              <Rows rows={rows} query={query} />
              <Pager page={page} pages={Math.ceil(total / ROWS)} isLoading={loaded.isLoading} />
            </>
          )
        }
      </Await>
    </div>
  );
}
