// What stands in a view's place while it has nothing to show.
import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';
import { t } from '../language/index.ts';
import { wordsFor } from '../language/messages.ts';
import type { Trouble } from '../lib/api.ts';
import { useLive } from '../lib/live.ts';
import type { Loaded } from '../lib/loading.ts';
import { hrefOf } from '../lib/router.ts';
import { Icon, type IconName } from './icon.tsx';

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    {children}
  </div>
);

export const NoCrawl = () => (
  <Empty icon="crawl" title={t('Nothing has been crawled yet')}>
    <p>{t('An address is all it takes.')}</p>
    <a class="button primary" href={hrefOf('new')}>
      {t('Start a crawl')}
    </a>
  </Empty>
);

export const NoSuchCrawl = ({ name }: { name: string }) => (
  <Empty icon="crawl" title={wordsFor({ code: 'no-such-crawl', text: '', values: { name } }).words}>
    <a class="button" href={hrefOf('crawls', { name: undefined })}>
      {t('All crawls')}
    </a>
  </Empty>
);

/** What the server has only in English. */
export const Original = ({ text }: { text?: string | null }) =>
  text ? (
    <details class="original">
      <summary>{t('Technical detail')}</summary>
      <span lang="en">{text}</span>
    </details>
  ) : null;

export function Worded({ of }: { of: Trouble }) {
  const { words, original } = wordsFor(of);
  return (
    <div>
      {words}
      <Original text={original} />
    </div>
  );
}

export const Problem = ({ of, children }: { of?: Trouble | null; children?: ComponentChildren }) =>
  of ? (
    <div class="notice problem" role="alert">
      <Icon name="alert" />
      <Worded of={of} />
      {children}
    </div>
  ) : null;

export const Loading = () => (
  <div class="skeleton" role="status" aria-label={t('Loading…')}>
    <i />
    <i />
    <i />
  </div>
);

export function Await<T>({ loaded, children }: { loaded: Loaded<T>; children(data: T): ComponentChildren }) {
  const { data, error, isLoading, reload } = loaded;
  // The frame says when the server is lost, and what failed meanwhile is asked for again when it is back.
  const { isLost } = useLive();
  useEffect(() => {
    if (error && !isLost) void reload();
  }, [isLost]);
  if (data !== undefined)
    return (
      <div class="loaded" aria-busy={isLoading}>
        {children(data)}
      </div>
    );
  if (!error || isLost) return <Loading />;
  return (
    <Problem of={error}>
      <button type="button" class="button" onClick={reload}>
        {t('Try again')}
      </button>
    </Problem>
  );
}
