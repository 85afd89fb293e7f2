import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { SiteMap } from '../../src/http/types.ts';
import { type Phrase, t } from '../language/index.ts';
import { distinctNames } from '../lib/names.ts';
import { go } from '../lib/router.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import { PageLink, pageHref } from '../parts/links.tsx';
import { colourOf } from './colours.tsx';
import { FONT_PX, labelsOf } from './labels.ts';
import { graphLayouts, type Layout, RADIUS, type Spot, treeLayout } from './layout.ts';
import { pointOf, useZoom } from './zoom.ts';

const MARGIN = 24;
const CROWD = 200;
/** In pixels: the least radius of a spot, alone and in a crowd, and how far from it a finger may land. */
const [LEAST, LEAST_IN_A_CROWD, REACH] = [6, 2.5, 22];
/** A colour that fewer spots than this share have is drawn larger. */
const RARE = 0.02;

/** The graph settles a few steps at a time, so the page stays alive. */
function useLayout(map: SiteMap, isGraph: boolean, aspect: number): Layout {
  const tree = useMemo(() => treeLayout(map), [map]);
  const [graph, setGraph] = useState<Layout>();
  useEffect(() => {
    if (!isGraph) return setGraph(undefined);
    const steps = graphLayouts(map, aspect);
    const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
    let latest: Layout | undefined;
    const timer = setInterval(() => {
      const { done, value } = steps.next();
      if (done) clearInterval(timer);
      else latest = value;
      if (done || !isStill) setGraph(latest);
    });
    return () => clearInterval(timer);
  }, [map, isGraph, aspect]);
  return (isGraph && graph) || tree;
}

const pathOf = (edges: Layout['edges']) =>
  edges.map(([a, b]) => `M${a.x.toFixed(1)} ${a.y.toFixed(1)}L${b.x.toFixed(1)} ${b.y.toFixed(1)}`).join('');

function useSize() {
  const ref = useRef<SVGSVGElement | null>(null);
  const [size, setSize] = useState({ width: 1, height: 1 });
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry?.contentRect.width && setSize(entry.contentRect));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return { ref, width: size.width, height: size.height };
}

/** Rare colours lie on top and are larger, so one failure shows among a thousand pages. */
function rareLast(spots: Spot[], by?: string): Spot[] {
  const byTone = new Map<string, Spot[]>();
  for (const spot of spots) {
    const { tone } = colourOf(spot.node, by);
    byTone.get(tone)?.push(spot) ?? byTone.set(tone, [spot]);
  }
  return [...byTone.values()]
    .sort((a, b) => b.length - a.length)
    .flatMap((same) =>
      same.length < RARE * spots.length ? same.map((spot) => ({ ...spot, size: Math.max(spot.size, 5.5) })) : same,
    );
}

export function Picture({ map, isGraph, by }: { map: SiteMap; isGraph: boolean; by?: string }) {
  const { ref, width, height } = useSize();
  const { edges, rings, ...layout } = useLayout(map, isGraph, width > 1.3 * height ? 1.7 : 1);
  const spots = useMemo(() => rareLast(layout.spots, by), [layout.spots, by]);
  const { zoom, reset, handlers, ...view } = useZoom();
  const { x, y, scale } = view;
  const [pointed, setPointed] = useState<Spot['node']>();
  const lines = useMemo(() => pathOf(edges), [edges]);
  const half = RADIUS + MARGIN;
  // Letters keep their size on the screen, however large the picture is drawn.
  const pixel = (2 * half) / Math.min(width, height) / scale;
  const isCrowded = spots.length > CROWD * scale;
  const radiusOf = ({ size }: Spot) => Math.max(size / scale ** 0.6, (isCrowded ? LEAST_IN_A_CROWD : LEAST) * pixel);
  const nameOf = useMemo(() => distinctNames(map.nodes), [map]);
  const labels = labelsOf(spots, { x: -x / scale, y: -y / scale, width, height, pixel }, radiusOf, nameOf);

  /** Spots are too small and too close to be targets themselves, so the nearest one counts, unless a label is hit. */
  function nodeNear(event: MouseEvent): Spot['node'] | undefined {
    if ((event.target as Element).closest('a')) return undefined;
    const point = pointOf(event);
    const distanceTo = (spot: Spot) => Math.hypot(spot.x - (point.x - x) / scale, spot.y - (point.y - y) / scale);
    const near = spots.filter((spot) => distanceTo(spot) <= Math.max(REACH * pixel, radiusOf(spot)));
    return near.sort((a, b) => distanceTo(a) - distanceTo(b))[0]?.node;
  }
  function open(event: MouseEvent) {
    handlers.onClick(event);
    const node = !event.defaultPrevented && nodeNear(event);
    if (!node) return;
    go(pageHref(node.url));
    scrollTo(0, 0);
  }
  const button = (icon: IconName, label: Phrase, act: () => void) => (
    <button type="button" class="button" aria-label={t(label)} title={t(label)} onClick={act}>
      <Icon name={icon} />
    </button>
  );
  return (
    <div class={spots.length > CROWD ? 'picture dense' : 'picture'}>
      {/* biome-ignore lint/a11y/useKeyWithClickEvents: the labels are links, and the outline has every page */}
      <svg
        ref={ref}
        class={scale > 1 ? 'zoomed' : undefined}
        viewBox={`${-half} ${-half} ${2 * half} ${2 * half}`}
        aria-label={t('A picture of the site. The outline has the same pages as a list.')}
        {...handlers}
        onClick={open}
        onMouseMove={(event) => setPointed(nodeNear(event) ?? pointed)}
      >
        <g transform={`translate(${x} ${y}) scale(${scale})`}>
          {rings.map((radius) => (
            <circle key={radius} class="ring" r={radius} />
          ))}
          <path class="edges" d={lines} />
          <path class="edges pointed" d={pathOf(edges.filter((ends) => ends.some(({ node }) => node === pointed)))} />
          {spots.map((spot) => (
            <circle
              key={spot.node.id}
              class={`spot tone-${colourOf(spot.node, by).tone}`}
              cx={spot.x}
              cy={spot.y}
              r={radiusOf(spot)}
            />
          ))}
          {labels.map(({ spot: { node }, text, ...at }) => (
            <a
              key={node.id}
              href={pageHref(node.url)}
              onPointerEnter={() => setPointed(node)}
              onFocus={() => setPointed(node)}
            >
              <text {...at} font-size={FONT_PX * pixel} stroke-width={3.5 * pixel}>
                {text}
              </text>
            </a>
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
          <PageLink url={pointed.url} title={nameOf(pointed)} />
          <small class="muted">
            {t('Layer {n}', { n: pointed.depth })} · {colourOf(pointed, by).label}
          </small>
        </div>
      )}
    </div>
  );
}
