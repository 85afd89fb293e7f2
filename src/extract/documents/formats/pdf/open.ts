import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import process from 'node:process';
import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { encrypted } from '../../parts/faults.ts';

export type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
export type PdfPage = Awaited<ReturnType<Pdf['getPage']>>;

/** The build puts them beside the bundle. Without them, Chinese in a font that is not embedded is silently lost. */
const CMAPS = join(dirname(process.argv[1] ?? ''), 'cmaps');

class CMapFiles {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    return new Uint8Array(readFileSync(join(CMAPS, basename(filename))));
  }
}

export async function openPdf(body: Uint8Array): Promise<Pdf> {
  try {
    return await getDocumentProxy(new Uint8Array(body), {
      isEvalSupported: false,
      useWasm: false,
      useWorkerFetch: false,
      BinaryDataFactory: CMapFiles,
      cMapPacked: true,
      // No image is ever decoded.
      maxImageSize: 0,
      verbosity: 0,
    });
  } catch (error) {
    throw (error as Error).name === 'PasswordException' ? encrypted() : error;
  }
}

/** Whether pictures cover most of a page. A picture is a unit square, so only a transform can make it that large. */
export async function isPicture(page: PdfPage): Promise<boolean> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const [left = 0, bottom = 0, right = 0, top = 0] = page.view;
  const pageArea = (right - left) * (top - bottom);
  const saved: number[] = [];
  let scale = 1;
  let covered = 0;
  fnArray.forEach((operation, index) => {
    if (operation === OPS.save) saved.push(scale);
    if (operation === OPS.restore) scale = saved.pop() ?? 1;
    if (operation !== OPS.transform) return;
    const [a, b, c, d] = argsArray[index];
    scale *= Math.abs(a * d - b * c);
    if (scale > pageArea / 1000) covered += scale;
  });
  return covered > pageArea / 2;
}
