// What both browser peers run in a page. It is sent as text, so it may use nothing else from here.

/**
 * Reads the page once it has a link, and the `words` so many `times`. Each of the `steps` then clicks all that its
 * selector matches at once, and reads the page again as soon as it `shows` its own words as many times.
 */
export async function readOnceBuilt({ words, times, steps = [] }) {
  let isScrolling = false;
  let isBuilt = false;
  // Some apps draw only what comes near the screen.
  function scroll() {
    if (isBuilt) return;
    const before = scrollY;
    scrollBy({ top: innerHeight, behavior: 'instant' });
    if (scrollY === before) scrollTo({ top: 0, behavior: 'instant' });
    setTimeout(scroll, 100);
  }
  const textWith = (wanted) =>
    new Promise((resolve) => {
      function check() {
        if (document.links.length === 0) return;
        const text = document.body.textContent;
        const found = wanted ? text.split(wanted).length - 1 : times;
        if (found >= times) {
          observer.disconnect();
          resolve(text);
        } else if (found > 0 && !isScrolling) {
          isScrolling = true;
          scroll();
        }
      }
      const observer = new MutationObserver(check);
      observer.observe(document, { childList: true, subtree: true });
      check();
    });
  let fullText = await textWith(words);
  isBuilt = true;
  for (const { click, shows } of steps) {
    for (const element of document.querySelectorAll(click)) element.click();
    fullText += await textWith(shows);
  }
  return { fullText, links: Array.from(document.links, (link) => link.href) };
}
