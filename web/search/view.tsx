import { useState } from 'preact/hooks';
import { t } from '../language/index.ts';
import { useLive } from '../lib/live.ts';
import { changed, go, type Place } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { CanonicalUrl } from '../parts/links.tsx';
import { useTitle } from '../parts/widgets.tsx';
import { AdvancedForm } from './advanced.tsx';
import { SearchBox } from './box.tsx';
import { Results } from './results.tsx';

const Tips = () => (
  <dl class="tips">
    <div>
      <dt>"a b"</dt>
      <dd>{t('a phrase')}</dd>
    </div>
    <div>
      <dt>a OR b</dt>
      <dd>{t('either word')}</dd>
    </div>
    <div>
      <dt>-a</dt>
      <dd>{t('without a word')}</dd>
    </div>
    <div>
      <dt>title:a</dt>
      <dd>{t('in the title')}</dd>
    </div>
  </dl>
);

export function SearchView({ isPublic, ...place }: Place & { isPublic: boolean }) {
  const { q = '', like, name } = place.query;
  const [isAdvanced, setAdvanced] = useState(false);
  const searched = useLive().crawls.filter((crawl) => crawl.name === (name ?? crawl.name));
  const pages = searched.reduce((sum, { stored }) => sum + stored, 0);
  const isAsked = Boolean(q || like);
  useTitle(q || t('Search'));

  function search(query: string) {
    setAdvanced(false);
    go(changed({ q: query, like: undefined }));
  }

  return (
    <div class={isAsked ? 'search' : 'search home'}>
      {!isAsked && <img src="icon.svg" alt="" />}
      <h1 class={isAsked ? 'unseen' : undefined}>
        {isPublic ? t('Search') : t('Search {n} page|Search {n} pages', { n: pages })}
      </h1>
      <div class="search-top">
        <SearchBox query={q} onSearch={search} />
        <button type="button" class="quiet" aria-expanded={isAdvanced} onClick={() => setAdvanced(!isAdvanced)}>
          {t('Advanced search')}
        </button>
      </div>
      {isAdvanced && <AdvancedForm key={q} query={q} onSearch={search} />}
      {like && (
        <a class="chip" href={changed({ like: undefined })} title={t('Remove this filter')}>
          {t('Pages like')} <CanonicalUrl url={like} /> <Icon name="close" />
        </a>
      )}
      {isAsked ? <Results {...place} isPublic={isPublic} /> : !isAdvanced && <Tips />}
    </div>
  );
}
