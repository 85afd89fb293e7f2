import type { PageDetails } from '../../src/http/types.ts';
import { Changes } from '../changes/list.tsx';
import { outcomeName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { send } from '../lib/api.ts';
import { readable } from '../lib/format.ts';
import { useFollowed, useLive } from '../lib/live.ts';
import { distinctNames } from '../lib/names.ts';
import { hrefOf, type Place, pageOf } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { CanonicalUrl, Outside } from '../parts/links.tsx';
import { Marks } from '../parts/marks.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Badge, type Choice, Heading, MembersOnly, Tabs, useTitle } from '../parts/widgets.tsx';
import { Copy, MainText, Scripts } from './content.tsx';
import { Facts, Fields } from './facts.tsx';
import { Links } from './links.tsx';
import { Notices } from './notices.tsx';

interface Props extends Pick<Place, 'query'> {
  details: PageDetails;
  onMark(useful: boolean | null): Promise<void>;
}

function Page({ details, query, onMark }: Props) {
  const { record, path, useful } = details;
  const { url, outcome, restricted } = record;
  const isStored = outcome === 'stored';
  const choices: Choice[] = [
    ['text', t('Text')],
    ['fields', t('Fields')],
    ['links', t('Links')],
    ['scripts', t('Scripts')],
    ['copy', t('Stored copy')],
    ['changes', t('Changes')],
  ];
  const lesser = outcome === 'gone' ? ['changes', 'links', 'fields'] : ['links', 'fields'];
  const tabs = isStored ? choices : lesser.flatMap((name) => choices.filter(([own]) => own === name));
  const [tab] = tabs.find(([name]) => name === query.tab) ?? tabs[0] ?? [];
  const about = (
    <div class="row page-source">
      <Badge tone={outcome}>{outcomeName(outcome)}</Badge>
      {restricted && <MembersOnly />}
      <Outside url={url} target="_blank">
        <CanonicalUrl url={url} />
        <Icon name="outside" />
      </Outside>
    </div>
  );
  return (
    <div class="stack">
      <Heading title={distinctNames([...path, record])(record)} about={about}>
        {isStored && <Marks useful={useful} onMark={onMark} look="button" />}
        {isStored && (
          <a class="button" href={hrefOf('', { like: url })}>
            {t('Similar pages')}
          </a>
        )}
      </Heading>
      <Notices {...details} />
      <div class="page-body">
        <div class="stack">
          <Tabs name="tab" label={t('Parts of the page')} value={tab} choices={tabs} />
          {tab === 'text' && <MainText record={record} />}
          {tab === 'fields' && <Fields record={record} />}
          {tab === 'links' && <Links record={record} />}
          {tab === 'scripts' && <Scripts record={record} />}
          {tab === 'copy' && <Copy record={record} as={query.as} />}
          {tab === 'changes' && (
            <Changes filter={{ url }} page={pageOf({ query })}>
              <Empty icon="changes" title={t('No change has been seen yet')} />
            </Changes>
          )}
        </div>
        <Facts {...details} />
      </div>
    </div>
  );
}

function Unknown({ url }: { url: string }) {
  useTitle(readable(url));
  return (
    <Empty icon="pages" title={t('The crawl has not met this address')}>
      <p>
        <Outside url={url} target="_blank">
          {readable(url)}
        </Outside>
      </p>
      <a class="button" href={hrefOf('pages')}>
        {t('See all pages')}
      </a>
    </Empty>
  );
}

export function PageView({ query }: Place) {
  const { crawl } = useLive();
  const loaded = useFollowed<PageDetails>('page', { url: query.url });
  if (!query.url || loaded.error?.code === 'not-found') return <Unknown url={query.url ?? ''} />;
  const mark = (useful: boolean | null) =>
    send('marks', { name: crawl?.name, url: query.url, useful }).then(loaded.reload);
  return (
    <Await loaded={loaded}>
      {(details) => <Page key={details.record.id} details={details} query={query} onMark={mark} />}
    </Await>
  );
}
