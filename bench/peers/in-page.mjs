// What both browser peers run in a page. It is sent as text, so it may use nothing else from here.

/** Reads the page once it has a link, and the `words` so many `times`. */
export function readOnceBuilt({ words, times }) {
  return new Promise((resolve) => {
    let isScrolling = false;
    let isRead = false;
    // Some apps draw only what comes near the screen.
    function scroll() {
      const before = scrollY;
      scrollBy({ top: innerHeight, behavior: 'instant' });
      if (scrollY === before) scrollTo({ top: 0, behavior: 'instant' });
      if (!isRead) setTimeout(scroll, 100);
    }
    function check() {
      if (document.links.length === 0 || isRead) return;
      const fullText = document.body.textContent;
      const found = words ? fullText.split(words).length - 1 : times;
      isRead = found >= times;
      if (isRead) resolve({ fullText, links: Array.from(document.links, (link) => link.href) });
      else if (found > 0 && !isScrolling) {
        isScrolling = true;
        scroll();
      }
    }
    new MutationObserver(check).observe(document, { childList: true, subtree: true });
    check();
  });
}
