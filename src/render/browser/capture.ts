// A picture or a PDF of what a tab shows.
import type { Capture } from '../../core/page-actions.ts';
import type { Tab } from './tab.ts';

/** A page decides its own size, and a picture of it takes four bytes a pixel. */
const LARGEST = { x: 0, y: 0, width: 3840, height: 16_384 };

const dataUrl = (type: string, bytes: Buffer) => `data:${type};base64,${bytes.toString('base64')}`;

export async function capture({ page }: Tab, order: Capture): Promise<string> {
  if (order.type === 'pdf') {
    const { format, landscape, scale } = order;
    return dataUrl('application/pdf', await page.pdf({ format, landscape, scale, printBackground: true }));
  }
  const { fullPage, quality, viewport } = order;
  const usual = page.viewportSize();
  const type = quality === undefined ? 'png' : 'jpeg';
  if (viewport) await page.setViewportSize(viewport);
  try {
    return dataUrl(`image/${type}`, await page.screenshot({ type, quality, fullPage, clip: LARGEST }));
  } finally {
    if (viewport && usual) await page.setViewportSize(usual);
  }
}
