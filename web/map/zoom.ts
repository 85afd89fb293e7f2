import { useRef, useState } from 'preact/hooks';

const WHOLE = { x: 0, y: 0, scale: 1 };
const MOST_SCALE = 24;
/** A press that moves less than this many pixels is a click. */
const CLICK_TOLERANCE_PX = 4;

const distance = (a: DOMPoint, b: DOMPoint) => Math.hypot(a.x - b.x, a.y - b.y);

/** Where an event on the picture is, in the picture's own units. */
export const pointOf = ({ clientX, clientY, currentTarget }: MouseEvent): DOMPoint =>
  new DOMPoint(clientX, clientY).matrixTransform((currentTarget as SVGSVGElement).getScreenCTM()?.inverse());

/** Dragging, pinching and zooming for an SVG picture whose middle is its origin. */
export function useZoom() {
  const [view, setView] = useState(WHOLE);
  const travelled = useRef(0);
  /** Where each finger, or the mouse, was last. */
  const pressed = useRef(new Map<number, DOMPoint>()).current;

  const zoom = (factor: number, around = { x: 0, y: 0 }) =>
    setView(({ x, y, scale }) => {
      const by = Math.min(Math.max(scale * factor, 1), MOST_SCALE) / scale;
      return scale * by <= 1
        ? WHOLE
        : { x: around.x + (x - around.x) * by, y: around.y + (y - around.y) * by, scale: scale * by };
    });

  const handlers = {
    onWheel(event: WheelEvent) {
      event.preventDefault();
      zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, pointOf(event));
    },
    onPointerDown(event: PointerEvent) {
      travelled.current = 0;
      if (event.isPrimary) pressed.clear();
      pressed.set(event.pointerId, pointOf(event));
    },
    onPointerUp: (event: PointerEvent) => pressed.delete(event.pointerId),
    onPointerMove(event: PointerEvent) {
      const [from, to] = [pressed.get(event.pointerId), pointOf(event)];
      if (!from || event.buttons !== 1) return;
      travelled.current += distance(from, to);
      pressed.set(event.pointerId, to);
      const other = [...pressed.values()].find((point) => point !== to);
      if (other) zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
      else if (view.scale > 1) setView(({ x, y, scale }) => ({ x: x + to.x - from.x, y: y + to.y - from.y, scale }));
    },
    onClick: (event: MouseEvent) => travelled.current > CLICK_TOLERANCE_PX && event.preventDefault(),
    onDragStart: (event: DragEvent) => event.preventDefault(),
  };
  return { ...view, zoom, reset: () => setView(WHOLE), handlers };
}
