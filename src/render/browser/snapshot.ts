import type { RenderJob } from '../../core/rendering.ts';
import { MAX_HTML_LENGTH, MAX_URL_LENGTH } from './limits.ts';
import { AGENT } from './protocol.ts';
import { NOTE_SCRIPTED_STYLES } from './scripted-styles.ts';
import type { Tab } from './tab.ts';
import { stylesComment, TEXT_STYLES } from './text-styles.ts';

export interface Snapshot {
  /** With shadow trees, closed ones too, as `<template shadowrootmode>`. */
  html: string;
  /** `location.href`, which `pushState` may have moved. */
  url: string;
}

/** The browser writes the markup itself, so nothing that the page has done to the DOM's methods gets in the way. */
export async function takeSnapshot({ cdp }: Tab, { url: pageUrl, keepsStyles }: RenderJob): Promise<Snapshot> {
  if (keepsStyles) await cdp.send('Runtime.evaluate', { expression: NOTE_SCRIPTED_STYLES });
  const [root, location, styles] = await Promise.all([
    cdp.send('Runtime.evaluate', { expression: 'document' }),
    cdp.send('Runtime.evaluate', { expression: 'location.href' }),
    cdp.send('Runtime.evaluate', { expression: TEXT_STYLES }),
    cdp.send('Runtime.evaluate', { expression: `${AGENT}.noteAssignments()` }),
  ]);
  const url = String(location.result.value);
  if (!URL.canParse(url) || new URL(url).origin !== new URL(pageUrl).origin) throw new Error('it left the page');
  const { outerHTML } = await cdp.send('DOM.getOuterHTML', { objectId: root.result.objectId, includeShadowDOM: true });
  if (outerHTML.length > MAX_HTML_LENGTH) throw new Error(`the page grew beyond ${MAX_HTML_LENGTH / 2 ** 20} MB`);
  return { html: outerHTML + stylesComment(styles.result.value), url: url.length > MAX_URL_LENGTH ? pageUrl : url };
}
