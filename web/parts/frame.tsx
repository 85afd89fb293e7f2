import type { ComponentChildren } from 'preact';
import { useContext, useEffect, useRef } from 'preact/hooks';
import { type Phrase, t } from '../language/index.ts';
import { prefer, preferences } from '../lib/preferences.ts';
import { LiveContext } from '../lib/progress.ts';
import { hrefOf } from '../lib/router.ts';
import { Icon, type IconName } from './icon.tsx';
import { Problem } from './states.tsx';

const MENU: [view: string, icon: IconName, label: Phrase][] = [
  ['', 'search', 'Search'],
  ['crawl', 'crawl', 'Crawl'],
  ['pages', 'pages', 'Pages'],
  ['map', 'map', 'Map'],
  ['changes', 'changes', 'Changes'],
  ['broken', 'broken', 'Broken links'],
  ['export', 'export', 'Export'],
];

function Menu({ view }: { view: string }) {
  const { progress } = useContext(LiveContext);
  return (
    <nav class="menu" aria-label={t('Views')}>
      {MENU.map(([own, icon, label]) => (
        <a key={own} href={hrefOf(own)} aria-current={own === (view === 'page' ? 'pages' : view) ? 'page' : undefined}>
          <Icon name={icon} />
          {t(label)}
          {own === 'crawl' && progress?.state === 'running' && <i class="pulse" />}
        </a>
      ))}
    </nav>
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
  view: string;
  hasMenu: boolean;
  onSignOut?(): void;
  children: ComponentChildren;
}

export function Frame({ view, hasMenu, onSignOut, children }: Props) {
  const { isLost } = useContext(LiveContext);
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
          nephila
        </a>
        {hasMenu && <Menu view={view} />}
        <Switches onSignOut={onSignOut} />
      </header>
      <main ref={main} tabIndex={-1}>
        {isLost && hasMenu && <Problem text={t('The server does not answer. Is it still running?')} />}
        {children}
      </main>
    </div>
  );
}
