// Which spots are named, and where their names stand.
import type { Spot } from './layout.ts';

export const FONT_PX = 12;
const LONGEST = 26;
/** There is a label for each so many square pixels, at most. */
const AREA_PER_LABEL = 9000;
const CROWD = 150;
const SMALL = 3;

/** What is in view: its middle, its size in pixels, and the length of a pixel in the picture. */
interface Frame {
  x: number;
  y: number;
  width: number;
  height: number;
  pixel: number;
}

interface Label {
  spot: Spot;
  text: string;
  x: number;
  y: number;
}

/** A long name loses its middle, as names that begin alike differ at their ends. */
const shortened = (name: string) =>
  name.length > LONGEST
    ? `${name.slice(0, LONGEST - 10).replace(/\s\S*$/, ' ')}…${name.slice(-10).replace(/^\S*\s/, ' ')}`
    : name;

/** A Chinese character is as wide as two letters. */
const pixelsOf = (text: string) => text.replace(/[\u2e80-\uffff]/g, 'xx').length * 0.56 * FONT_PX;

/** The largest spots in view, as far as their labels fit and do not collide. */
export function labelsOf(
  spots: Spot[],
  frame: Frame,
  radiusOf: (spot: Spot) => number,
  nameOf: (node: Spot['node']) => string,
): Label[] {
  const { width, height, pixel } = frame;
  const most = Math.floor((width * height) / AREA_PER_LABEL);
  const chosen: [label: Label, half: number][] = [];
  // In a crowd, a name could be any small spot's.
  const isCrowded = spots.length * pixel ** 2 > CROWD;
  for (const spot of spots.toSorted((a, b) => b.size - a.size)) {
    if (chosen.length >= most || (isCrowded && spot.size <= SMALL)) break;
    const text = shortened(nameOf(spot.node));
    const half = (pixelsOf(text) / 2 + 6) * pixel;
    const [across, down] = [(width / 2) * pixel, (height / 2) * pixel];
    // At an edge, a label gives way: sideways, or to below its spot.
    const x = Math.min(Math.max(spot.x, frame.x - across + half), frame.x + across - half);
    const above = spot.y - radiusOf(spot) - 4 * pixel;
    const y = above - FONT_PX * pixel > frame.y - down ? above : spot.y + radiusOf(spot) + (FONT_PX + 2) * pixel;
    const fits = Math.abs(spot.x - frame.x) < across && Math.abs(spot.y - frame.y) < down;
    const collides = ([other, its]: [Label, number]) =>
      Math.abs(other.x - x) < half + its && Math.abs(other.y - y) < 2.4 * FONT_PX * pixel;
    if (fits && !chosen.some(collides)) chosen.push([{ spot, text, x, y }, half]);
  }
  return chosen.map(([label]) => label);
}
