import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { type Phrase, t } from '../language/index.ts';
import { useLive } from '../lib/live.ts';
import { prefer, preferences } from '../lib/preferences.ts';
import { changed, go, hrefOf, type Place } from '../lib/router.ts';
import { Icon, type IconName } from './icon.tsx';
import { Problem } from './states.tsx';

const MENU: [view: string, icon: IconName, label: Phrase][] = [
  ['', 'search', 'Search'],
  ['crawls', 'crawl', 'Crawls'],
  ['pages', 'pages', 'Pages'],
  ['map', 'map', 'Map'],
  ['changes', 'changes', 'Changes'],
  ['broken', 'broken', 'Broken links'],
  ['export', 'export', 'Export'],
];

/** The views that have no place of their own in the menu. */
const PARENTS: Record<string, string> = { page: 'pages', crawl: 'crawls', new: 'crawls' };

function Menu({ view }: { view: string }) {
  const isCrawling = useLive().crawls.some(({ state }) => state === 'running');
  return (
    <nav class="menu" aria-label={t('Views')}>
      {MENU.map(([own, icon, label]) => (
        <a key={own} href={hrefOf(own)} aria-current={own === (PARENTS[view] ?? view) ? 'page' : undefined}>
          <Icon name={icon} />
          {t(label)}
          {own === 'crawls' && isCrawling && <i class="pulse" />}
        </a>
      ))}
    </nav>
  );
}

/** A search spans all crawls unless one is chosen, and every other view shows one. */
function CrawlPicker({ view, query }: Place) {
  const { crawls, crawl } = useLive();
  if (crawls.length < 2) return null;
  const isOfTheStore = view === 'crawls' || view === 'new';
  const spansAll = isOfTheStore || view === '';
  return (
    <select
      class="crawl-picker"
      aria-label={t('Crawl')}
      value={spansAll && !query.name ? '' : crawl?.name}
      onChange={(event) => {
        const name = event.currentTarget.value;
        go(isOfTheStore ? hrefOf(name ? 'crawl' : 'crawls', { name }) : changed({ name }));
      }}
    >
      {spansAll && <option value="">{t('All crawls')}</option>}
      {crawls.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}

function Switches({ onSignOut }: { onSignOut?(): void }) {
  const [isChinese, otherTheme] = [
    preferences.language === 'zh',
    preferences.theme === 'dark' ? 'light' : 'dark',
  ] as const;
  const themeLabel = t(otherTheme === 'dark' ? 'Dark theme' : 'Light theme');
  return (
    <div class="switches">
      <button
        type="button"
        class="quiet"
        lang={isChinese ? 'en' : 'zh-CN'}
        onClick={() => prefer('language', isChinese ? 'en' : 'zh')}
      >
        {isChinese ? 'English' : '中文'}
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={themeLabel}
        title={themeLabel}
        onClick={() => prefer('theme', otherTheme)}
      >
        <Icon name={otherTheme} />
      </button>
      {onSignOut && (
        <button type="button" class="quiet" aria-label={t('Sign out')} title={t('Sign out')} onClick={onSignOut}>
          <Icon name="leave" />
        </button>
      )}
    </div>
  );
}

interface Props {
  place: Place;
  hasMenu: boolean;
  onSignOut?(): void;
  children: ComponentChildren;
}

export function Frame({ place, hasMenu, onSignOut, children }: Props) {
  const { view } = place;
  const { isLost, list } = useLive();
  const main = useRef<HTMLElement | null>(null);
  const shown = useRef(view);
  // As after a page load, the keyboard goes on from the top of a new view.
  useEffect(() => {
    if (view !== shown.current && !main.current?.contains(document.activeElement))
      main.current?.focus({ preventScroll: true });
    shown.current = view;
  }, [view]);
  return (
    <div class={hasMenu ? 'frame with-menu' : 'frame'}>
      <button type="button" class="button skip" onClick={() => main.current?.focus()}>
        {t('Skip to content')}
      </button>
      <header class="bar">
        <a class="brand" href={hrefOf('')}>
          <img src="icon.svg" alt="" />
          <span>nephila</span>
        </a>
        {hasMenu && <CrawlPicker {...place} />}
        {hasMenu && <Menu view={view} />}
        <Switches onSignOut={onSignOut} />
      </header>
      <main ref={main} tabIndex={-1}>
        {isLost && hasMenu && <Problem of={list.error} />}
        {children}
      </main>
    </div>
  );
}
