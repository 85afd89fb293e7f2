import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SiteMap } from '../../src/server/routes/pages.ts';
import { type Phrase, t } from '../language/index.ts';
import { nameOf, readable } from '../lib/format.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { PageLink, pageHref } from '../parts/links.tsx';
import { colourOf } from './colours.tsx';
import { graphLayouts, type Layout, RADIUS, type Spot, treeLayout } from './layout.ts';
import { useZoom } from './zoom.ts';

const MARGIN = 24;
const MOST_LABELS = 24;

/** The graph settles a few steps at a time, so the page stays alive. */
function useLayout(map: SiteMap, isGraph: boolean): Layout {
  const tree = useMemo(() => treeLayout(map), [map]);
  const [graph, setGraph] = useState<Layout>();
  useEffect(() => {
    if (!isGraph) return setGraph(undefined);
    const steps = graphLayouts(map);
    const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
    let latest: Layout | undefined;
    const timer = setInterval(() => {
      const { done, value } = steps.next();
      if (done) clearInterval(timer);
      else latest = value;
      if (done || !isStill) setGraph(latest);
    });
    return () => clearInterval(timer);
  }, [map, isGraph]);
  return (isGraph && graph) || tree;
}

const pathOf = (edges: Layout['edges']) =>
  edges.map(([a, b]) => `M${a.x.toFixed(1)} ${a.y.toFixed(1)}L${b.x.toFixed(1)} ${b.y.toFixed(1)}`).join('');

/** Without the site's name, which most titles end in. */
function labelOf({ node }: Spot): string {
  const [name = ''] = (node.title || (readable(node.url).match(/[^/]+/g)?.at(-1) ?? '')).split(/\s[-–—|·]\s/);
  return name.length > 24 ? `${name.slice(0, 23)}…` : name;
}

/** The largest spots in view, as far as their labels do not collide. */
function labelled(spots: Spot[], { x, y, scale }: { x: number; y: number; scale: number }): Spot[] {
  const chosen: Spot[] = [];
  for (const spot of spots.toSorted((a, b) => b.size - a.size)) {
    if (chosen.length === MOST_LABELS) break;
    const isInView = Math.abs(spot.x * scale + x) < 1.5 * RADIUS && Math.abs(spot.y * scale + y) <= RADIUS + 1;
    const isClear = chosen.every(
      (other) => Math.abs(other.x - spot.x) * scale > 140 || Math.abs(other.y - spot.y) * scale > 30,
    );
    if (isInView && isClear && (spots.length < 100 || scale > 2 || spot.size > 3)) chosen.push(spot);
  }
  return chosen;
}

/** What is drawn last lies on top, so one failure shows among a thousand pages. */
function rareLast(spots: Spot[], by?: string): Spot[] {
  const byTone = new Map<string, Spot[]>();
  for (const spot of spots) {
    const { tone } = colourOf(spot.node, by);
    byTone.get(tone)?.push(spot) ?? byTone.set(tone, [spot]);
  }
  return [...byTone.values()].sort((a, b) => b.length - a.length).flat();
}

export function Picture({ map, isGraph, by }: { map: SiteMap; isGraph: boolean; by?: string }) {
  const { spots, edges, rings } = useLayout(map, isGraph);
  const { zoom, reset, handlers, ...view } = useZoom();
  const { x, y, scale } = view;
  const [pointed, setPointed] = useState<Spot['node']>();
  const lines = useMemo(() => pathOf(edges), [edges]);
  const half = RADIUS + MARGIN;
  const button = (icon: IconName, label: Phrase, act: () => void) => (
    <button type="button" class="button" aria-label={t(label)} title={t(label)} onClick={act}>
      <Icon name={icon} />
    </button>
  );
  return (
    <div class={spots.length > 200 ? 'picture dense' : 'picture'}>
      <svg
        viewBox={`${-half} ${-half} ${2 * half} ${2 * half}`}
        role="img"
        aria-label={t('A picture of the site. The outline has the same pages as a list.')}
        {...handlers}
      >
        <g transform={`translate(${x} ${y}) scale(${scale})`}>
          {rings.map((radius) => (
            <circle key={radius} class="ring" r={radius} />
          ))}
          <path class="edges" d={lines} />
          <path class="edges pointed" d={pathOf(edges.filter((ends) => ends.some(({ node }) => node === pointed)))} />
          {rareLast(spots, by).map(({ node, size, ...at }) => (
            <a
              key={node.id}
              href={pageHref(node.url)}
              tabindex={-1}
              aria-label={nameOf(node)}
              onPointerEnter={() => setPointed(node)}
            >
              <circle class={`spot tone-${colourOf(node, by).tone}`} cx={at.x} cy={at.y} r={size / scale ** 0.6} />
            </a>
          ))}
          {labelled(spots, view).map((spot) => (
            <text
              key={spot.node.id}
              x={spot.x}
              y={spot.y - spot.size / scale ** 0.6 - 4 / scale}
              font-size={11 / scale}
              stroke-width={3 / scale}
            >
              {labelOf(spot)}
            </text>
          ))}
        </g>
      </svg>
      <div class="picture-buttons">
        {button('plus', 'Zoom in', () => zoom(1.6))}
        {button('minus', 'Zoom out', () => zoom(1 / 1.6))}
        {button('fit', 'Show all', reset)}
      </div>
      {pointed && (
        <div class="picture-note">
          <PageLink url={pointed.url} title={pointed.title} />
          <small class="muted">
            {t('Layer {n}', { n: pointed.depth })} · {colourOf(pointed, by).label}
          </small>
        </div>
      )}
    </div>
  );
}
