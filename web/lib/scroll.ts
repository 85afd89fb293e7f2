// A browser restores the scroll position before a view has loaded, when the page is still too short for it.
const SAVE_AFTER_MS = 150;
const PATIENCE_MS = 10_000;

let timer: number | undefined;
let frame: number | undefined;

export function saveScroll(): void {
  clearTimeout(timer);
  if (frame === undefined) history.replaceState({ scroll: scrollY }, '');
}

export function leaveScroll(): void {
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = undefined;
}

function restoreScroll(): void {
  clearTimeout(timer);
  leaveScroll();
  const [top, until] = [history.state?.scroll ?? 0, Date.now() + PATIENCE_MS];
  const hold = () => {
    scrollTo(0, top);
    const isLoading = document.querySelector('.skeleton, [aria-busy="true"]') && Date.now() < until;
    frame = isLoading ? requestAnimationFrame(hold) : undefined;
  };
  frame = requestAnimationFrame(hold);
}

export function keepScroll(): void {
  history.scrollRestoration = 'manual';
  addEventListener('scroll', () => {
    clearTimeout(timer);
    timer = window.setTimeout(saveScroll, SAVE_AFTER_MS);
  });
  addEventListener('click', saveScroll, { capture: true });
  for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, leaveScroll, { passive: true });
  addEventListener('popstate', restoreScroll);
  restoreScroll();
}
