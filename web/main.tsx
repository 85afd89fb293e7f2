import './styles/index.css';
import { type FunctionComponent, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Session } from '../src/http/types.ts';
import { ChangesView } from './changes/view.tsx';
import { CrawlsView } from './crawl/list.tsx';
import { NewCrawlView } from './crawl/new.tsx';
import { CrawlView } from './crawl/view.tsx';
import { SIGNED_OUT, send } from './lib/api.ts';
import { LiveContext, useLive, useWatch } from './lib/live.ts';
import { useLoad } from './lib/loading.ts';
import { PREFERENCES_CHANGED } from './lib/preferences.ts';
import { type Place, usePlace } from './lib/router.ts';
import { keepScroll } from './lib/scroll.ts';
import { MapView } from './map/view.tsx';
import { PageView } from './pages/page.tsx';
import { PagesView } from './pages/table.tsx';
import { Frame } from './parts/frame.tsx';
import { SignIn } from './parts/sign-in.tsx';
import { Await, NoCrawl, NoSuchCrawl } from './parts/states.tsx';
import { BrokenView } from './reports/broken.tsx';
import { ExportView } from './reports/export.tsx';
import { SearchView } from './search/view.tsx';

/** These show one crawl. */
const VIEWS: Record<string, FunctionComponent<Place>> = {
  crawl: CrawlView,
  pages: PagesView,
  page: PageView,
  map: MapView,
  changes: ChangesView,
  broken: BrokenView,
  export: ExportView,
};

function Views(place: Place) {
  const { view, query } = place;
  const { crawls, crawl } = useLive();
  const View = VIEWS[view];
  if (view === 'new' || (view.startsWith('crawl') && crawls.length === 0)) return <NewCrawlView />;
  if (view === 'crawls') return <CrawlsView {...place} />;
  if (!crawl) return query.name ? <NoSuchCrawl name={query.name} /> : <NoCrawl />;
  return View ? <View key={crawl.name} {...place} /> : <SearchView {...place} isPublic={false} />;
}

/** Counts an event on the window, and so draws again at each. */
function useCount(event: string): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const add = () => setCount((last) => last + 1);
    addEventListener(event, add);
    return () => removeEventListener(event, add);
  }, [event]);
  return count;
}

function Console() {
  const place = usePlace();
  useCount(PREFERENCES_CHANGED);
  const session = useLoad<Session>('session', useCount(SIGNED_OUT));
  const { isAdmitted = false, searchOnly = false, needsToken = false } = session.data ?? {};
  const hasMenu = isAdmitted && !searchOnly;
  const live = useWatch(hasMenu, place.query.name);
  const signOut = () => send('session', {}, 'DELETE').then(session.reload, session.reload);

  function content() {
    if (!isAdmitted) return <SignIn onDone={session.reload} />;
    if (searchOnly) return <SearchView {...place} isPublic />;
    return <Await loaded={live.list}>{() => <Views {...place} />}</Await>;
  }
  return (
    <LiveContext.Provider value={live}>
      <Frame place={place} hasMenu={hasMenu} onSignOut={needsToken && isAdmitted ? signOut : undefined}>
        <Await loaded={session}>{content}</Await>
      </Frame>
    </LiveContext.Provider>
  );
}

keepScroll();
render(<Console />, document.getElementById('console') as HTMLElement);
