// What stands in a view's place while it has nothing to show.
import type { ComponentChildren } from 'preact';
import { useContext, useEffect } from 'preact/hooks';
import { t } from '../language/index.ts';
import { capitalised } from '../lib/format.ts';
import type { Loaded } from '../lib/loading.ts';
import { LiveContext } from '../lib/progress.ts';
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
    <a class="button primary" href={hrefOf('crawl')}>
      {t('Start a crawl')}
    </a>
  </Empty>
);

export const Problem = ({ text, children }: { text?: string | null; children?: ComponentChildren }) =>
  text ? (
    <div class="notice problem" role="alert">
      <Icon name="alert" />
      <span>{capitalised(text)}</span>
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
  const { isLost } = useContext(LiveContext);
  useEffect(() => {
    if (error && !isLost) reload();
  }, [isLost]);
  if (data !== undefined)
    return (
      <div class="loaded" aria-busy={isLoading}>
        {children(data)}
      </div>
    );
  if (!error || isLost) return <Loading />;
  return (
    <Problem text={error}>
      <button type="button" class="button" onClick={reload}>
        {t('Try again')}
      </button>
    </Problem>
  );
}
