// Where each URL stands. A layout fills a circle of `RADIUS` around the origin.
import { forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Listing, SiteMap } from '../../src/http/types.ts';
import { countsOf } from '../lib/names.ts';

export const RADIUS = 300;

export interface Spot {
  node: Listing;
  x: number;
  y: number;
  size: number;
}

export interface Layout {
  spots: Spot[];
  edges: [Spot, Spot][];
  /** The radius of each depth's ring. */
  rings: number[];
}

const sizeOf = (weight: number, count: number) => (count > 200 ? 2.4 : 5) + Math.min(Math.sqrt(weight) / 2.5, 7);

function joined(spots: Spot[], pairs: [number | null, number][]): Layout['edges'] {
  const byId = new Map<number | null, Spot>(spots.map((spot) => [spot.node.id, spot]));
  return pairs.flatMap(([from, to]): Layout['edges'] => {
    const [source, target] = [byId.get(from), byId.get(to)];
    return source && target ? [[source, target]] : [];
  });
}

const parentLinks = (nodes: Listing[]) => nodes.map(({ parentId, id }): [number | null, number] => [parentId, id]);

/** Each depth's radius. A crowded ring gets more room, and a lone seed stands in the middle. */
function ringsOf(nodes: Listing[]): Map<number, number> {
  const depths = nodes.map(({ depth }) => depth);
  const countAt = countsOf(depths);
  const levels = [...new Set(depths)].sort((a, b) => a - b);
  const widths = levels.map((depth, at) => (at === 0 && countAt(depth) === 1 ? 0 : countAt(depth) ** 0.3));
  const upTo = (count: number) => widths.slice(0, count).reduce((sum, width) => sum + width, 0);
  return new Map(levels.map((depth, at) => [depth, (RADIUS * upTo(at + 1)) / (upTo(levels.length) || 1)]));
}

/** A ring for each depth. Each page gets a slice of the circle by how much was found through it. */
export function treeLayout({ nodes }: SiteMap): Layout {
  const below = new Map<number | null, Listing[]>([[null, []]]);
  // A parent comes before its children, so a loop in the parents cannot hide a page.
  for (const node of nodes) {
    (below.get(node.parentId) ?? below.get(null))?.push(node);
    below.set(node.id, []);
  }
  const weights = new Map<number, number>();
  const weightOf = (some: Listing[]) => some.reduce((sum, { id }) => sum + (weights.get(id) ?? 0), 0);
  for (const { id } of nodes.toReversed()) weights.set(id, 1 + weightOf(below.get(id) ?? []));

  const rings = ringsOf(nodes);
  const spots: Spot[] = [];
  function place(some: Listing[], from: number, span: number) {
    // Small branches get a little more than their share, or they would be crushed together.
    const shares = some.map((node) => weightOf([node]) ** 0.8);
    const whole = shares.reduce((sum, share) => sum + share, 0);
    let start = from;
    for (const [at, node] of some.entries()) {
      const own = (span * (shares[at] ?? 0)) / whole;
      const [angle, radius] = [start + own / 2, rings.get(node.depth) ?? 0];
      spots.push({
        node,
        x: radius * Math.sin(angle),
        y: -radius * Math.cos(angle),
        size: sizeOf(below.get(node.id)?.length ?? 0, nodes.length) + (node.depth === 0 ? 3 : 0),
      });
      place(below.get(node.id) ?? [], start, own);
      start += own;
    }
  }
  place(below.get(null) ?? [], 0, 2 * Math.PI);
  return { spots, edges: joined(spots, parentLinks(nodes)), rings: [...rings.values()] };
}

function extentOf(values: number[]): { middle: number; half: number } {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return { middle: (least + most) / 2, half: (most - least) / 2 };
}

const MOST_EDGES = 4000;
const TICKS = 160;

/** Pages that link to each other draw together. Each step is nearer to rest, and fills a frame of that `aspect`. */
export function* graphLayouts({ nodes, links }: SiteMap, aspect: number): Generator<Layout> {
  const [linksIn, linksOut] = [countsOf(links.map(([, to]) => to)), countsOf(links.map(([from]) => from))];
  // Menus and indexes link all to all, which says nothing of which pages belong together.
  const commonness = ([from, to]: [number, number]) => Math.max(linksOut(from), linksIn(to));
  const telling = links
    .filter((link) => commonness(link) <= Math.max(20, nodes.length / 10))
    .sort((a, b) => commonness(a) - commonness(b));
  const bodies = treeLayout({ nodes, links, total: 0 }).spots.map((spot) => ({
    ...spot,
    size: sizeOf(linksIn(spot.node.id), nodes.length),
  }));
  const pairs = [...parentLinks(nodes), ...telling.slice(0, MOST_EDGES)];
  const simulation = forceSimulation(bodies)
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force('links', forceLink(joined(bodies, pairs).map(([source, target]) => ({ source, target }))))
    .force('apart', forceManyBody().strength(-60))
    .force('x', forceX().strength(0.04))
    .force('y', forceY().strength(0.04 * aspect))
    .stop();
  for (let tick = 0; tick < TICKS; tick += 4) {
    simulation.tick(4);
    const [across, down] = [extentOf(bodies.map(({ x }) => x)), extentOf(bodies.map(({ y }) => y))];
    const scale = RADIUS / Math.max(60, across.half / Math.max(aspect * 0.85, 1), down.half);
    const spots = bodies.map(({ node, size, x, y }) => ({
      node,
      size,
      x: (x - across.middle) * scale,
      y: (y - down.middle) * scale,
    }));
    yield { spots, edges: joined(spots, pairs), rings: [] };
  }
}
