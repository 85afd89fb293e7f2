import { useRef, useState } from 'preact/hooks';

const WHOLE = { x: 0, y: 0, scale: 1 };
const MOST_SCALE = 24;
/** A press that moves less than this many pixels is a click. */
const SLOP = 4;

/** Dragging and zooming for an SVG picture whose middle is its origin. */
export function useZoom() {
  const [view, setView] = useState(WHOLE);
  const travelled = useRef(0);
  const last = useRef({ x: 0, y: 0 });
  const pointOf = ({ clientX, clientY, currentTarget }: MouseEvent) =>
    new DOMPoint(clientX, clientY).matrixTransform((currentTarget as SVGSVGElement).getScreenCTM()?.inverse());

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
      last.current = pointOf(event);
    },
    onPointerMove(event: PointerEvent) {
      if (event.buttons !== 1) return;
      const [from, to] = [last.current, pointOf(event)];
      travelled.current += Math.hypot(to.x - from.x, to.y - from.y);
      last.current = to;
      setView(({ x, y, scale }) => ({ x: x + to.x - from.x, y: y + to.y - from.y, scale }));
    },
    onClick: (event: MouseEvent) => travelled.current > SLOP && event.preventDefault(),
    onDragStart: (event: DragEvent) => event.preventDefault(),
  };
  return { ...view, zoom, reset: () => setView(WHOLE), handlers };
}
