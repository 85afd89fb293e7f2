// The box takes its font and its colours from the page around it.
const RULES = `
  :host { display: block }
  * { box-sizing: border-box }
  form { display: flex; gap: .4em; max-width: 28em }
  input, button { padding: .5em .9em; border: 1px solid #8889; border-radius: .5em; font: inherit; color: inherit }
  input { flex: 1; min-width: 0; background: none }
  input::placeholder { color: inherit; opacity: .75 }
  button { background: #8882; cursor: pointer }
  .panel {
    position: fixed; inset: auto; z-index: 2147483647; margin: 0; padding: .3em; overflow: auto;
    border: 1px solid #8886; border-radius: .6em; box-shadow: 0 8px 28px #0004;
    color: inherit; line-height: 1.4; text-align: start; overflow-wrap: anywhere;
  }
  [hidden] { display: none }
  a, p { display: block; margin: 0; padding: .5em .7em; border-radius: .4em; color: inherit; text-decoration: none }
  p:empty { display: none }
  a:hover, a[aria-selected="true"] { background: #8883 }
  a[aria-selected="true"] { outline: 2px solid; outline-offset: -2px }
  b { font-weight: 600 }
  small { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2; font-size: .85em }
  mark { border-radius: .2em; background: #f2b93b44; color: inherit }
  .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
`;

const MARGIN_PX = 8;
const LEAST_WIDTH_PX = 420;

/** A sheet that is made this way passes a site's content security policy. */
export function styleSheet(): CSSStyleSheet {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(RULES);
  return sheet;
}

/** A canvas reads a colour in any notation. */
function toneOf(colour: string): 'clear' | 'light' | 'dark' {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  if (alpha < 128) return 'clear';
  return 0.3 * red + 0.6 * green + 0.1 * blue > 128 ? 'light' : 'dark';
}

/** The nearest colour behind the box, made opaque. Over a picture there is none that suits the text, so one is chosen. */
export function backgroundOf(holder: Element): string {
  const text = toneOf(getComputedStyle(holder).color);
  const plain = text === 'light' ? '#1c1c1c' : '#fff';
  for (let element: Element | null = holder; element; element = element.parentElement) {
    const { backgroundColor: own } = getComputedStyle(element);
    if (toneOf(own) !== 'clear') return toneOf(own) === text ? plain : `linear-gradient(${own}, ${own}) ${plain}`;
  }
  return plain;
}

/** Below the box and within the window, or above it where there is far more room. */
export function place(panel: HTMLElement, box: Element): void {
  const { left, top, bottom, width: own } = box.getBoundingClientRect();
  const { clientWidth } = document.documentElement;
  const width = Math.min(Math.max(own, LEAST_WIDTH_PX), clientWidth - 2 * MARGIN_PX);
  const isAbove = top > 2 * (innerHeight - bottom);
  Object.assign(panel.style, {
    width: `${width}px`,
    left: `${Math.max(MARGIN_PX, Math.min(left, clientWidth - width - MARGIN_PX))}px`,
    top: isAbove ? 'auto' : `${bottom + MARGIN_PX / 2}px`,
    bottom: isAbove ? `${innerHeight - top + MARGIN_PX / 2}px` : 'auto',
    maxHeight: `${(isAbove ? top : innerHeight - bottom) - 2 * MARGIN_PX}px`,
  });
}
