import type { Status } from '../../src/http/types.ts';
import { reasonName, rendererName, warningName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { hrefOf } from '../lib/router.ts';
import { PageLink } from '../parts/links.tsx';
import { Card } from '../parts/widgets.tsx';
import { type Bar, Bars } from './bars.tsx';
import { Topic } from './topic.tsx';
import { Workers } from './workers.tsx';

const BARS_SHOWN = 10;
const FAILURES_SHOWN = 5;

const largestFirst = (counts: Partial<Record<string, number>>) =>
  Object.entries(counts as Record<string, number>).sort((a, b) => b[1] - a[1]);

const BarCard = ({ title, bars }: { title: string; bars: Bar[] }) =>
  bars.length > 0 ? (
    <Card
      title={title}
      aside={bars.length > BARS_SHOWN && <span class="muted">{t('The first {n}', { n: BARS_SHOWN })}</span>}
    >
      <Bars bars={bars.slice(0, BARS_SHOWN)} />
    </Card>
  ) : null;

export function Panels({ status }: { status: Status }) {
  const { layers, hosts, renderers, reasons, warnings, brokenLinks, workers, focus } = status;
  return (
    <div class="panels">
      {workers.length > 0 && <Workers workers={workers} />}
      {focus && <Topic {...focus} />}
      <BarCard
        title={t('Layers')}
        bars={layers.map(({ depth, ...parts }) => ({
          label: t('Layer {n}', { n: depth }),
          href: hrefOf('pages', { depth }),
          parts,
        }))}
      />
      <BarCard
        title={t('Hosts')}
        bars={hosts.map(({ host, stored, pending, failed }) => ({
          label: host,
          href: hrefOf('pages', { host }),
          parts: { stored, pending, failed },
        }))}
      />
      <BarCard
        title={t('Renderers')}
        bars={largestFirst(renderers).map(([renderer, count]) => ({
          label: rendererName(renderer),
          href: hrefOf('pages', { renderer }),
          parts: { [renderer]: count },
        }))}
      />
      <BarCard
        title={t('Why addresses were not stored')}
        bars={largestFirst(reasons).map(([reason, skipped]) => ({
          label: reasonName(reason),
          href: hrefOf('pages', { reason, outcome: 'all' }),
          parts: { skipped },
        }))}
      />
      {status.pagesCutAsTraps > 0 && (
        <Card title={t('Traps')}>
          <a href={hrefOf('pages', { reason: 'trap', outcome: 'all' })}>
            {t('The cuts may have cost {n} page or more.|The cuts may have cost {n} pages or more.', {
              n: status.pagesCutAsTraps,
            })}
          </a>
        </Card>
      )}
      <BarCard
        title={t('Pages with warnings')}
        bars={largestFirst(warnings).map(([warning, blocked]) => ({
          label: warningName(warning),
          href: hrefOf('pages', { warning }),
          parts: { blocked },
        }))}
      />
      {brokenLinks.length > 0 && (
        <Card title={t('Failures')} aside={<a href={hrefOf('broken')}>{t('See all')}</a>}>
          <ul class="list">
            {brokenLinks.slice(0, FAILURES_SHOWN).map((link) => (
              <li key={link.url}>
                <PageLink url={link.url} />
                <small class="bad">{whyOf(link)}</small>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </div>
  );
}
