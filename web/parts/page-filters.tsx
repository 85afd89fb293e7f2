import { KIND_CODES, kindName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import type { Place } from '../lib/router.ts';
import { type Choice, Picker, TextFilter } from './widgets.tsx';

/** The filters that changes and exports share. */
export function PageFilters({ query }: Pick<Place, 'query'>) {
  const ages: Choice[] = [
    ['', t('At any time')],
    ['1d', t('In the last day')],
    ['7d', t('In the last week')],
    ['30d', t('In the last month')],
  ];
  const kinds = KIND_CODES.map((kind): Choice => [kind, kindName(kind)]);
  return (
    <div class="row toolbar">
      <TextFilter name="match" label={t('Address pattern, such as */news/*')} value={query.match} />
      <Picker
        name="pageKind"
        label={t('Kind of page')}
        value={query.pageKind}
        choices={[['', t('All kinds')], ...kinds]}
      />
      <Picker name="since" label={t('Period')} value={query.since} choices={ages} />
    </div>
  );
}
