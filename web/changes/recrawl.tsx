import type { ComponentChildren } from 'preact';
import type { LiveProgress } from '../../src/http/types.ts';
import { Meter } from '../crawl/bars.tsx';
import { t } from '../language/index.ts';

/** What the refresh that this server runs, or ran last, has found. */
export function Recrawl({ progress, children }: { progress: LiveProgress; children?: ComponentChildren }) {
  const { refresh, state, isOurs } = progress;
  const isRunning = state === 'running';
  if (!refresh || (isRunning && !isOurs)) return null;
  const { waiting, walls: _, held: __, ...counts } = refresh;
  const done = Object.values(counts).reduce((sum, count) => sum + count);
  return (
    <div class="notice recrawl">
      <span role="status">
        {done > 0
          ? t('{changed} changed, {added} added, {gone} gone, {unchanged} unchanged, {failed} failed.', counts)
          : t(state === 'finished' ? 'No page is due for a visit yet.' : 'No page has arrived yet.')}
      </span>
      {waiting > 0 && <Meter parts={{ stored: done }} whole={done + waiting} />}
      {children}
    </div>
  );
}
