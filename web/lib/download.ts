const KEPT_MS = 60_000;
const LONGEST_PART = 60;

const safe = (part: string) =>
  part
    .replace(/[^\p{L}\p{N}_]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(-LONGEST_PART);

/** The name that the server gives a download, in two. */
export function fileNameOf({ headers }: Response): { stem: string; extension: string } {
  const [, stem = '', extension = ''] = /''([^.]*)(.*)$/.exec(headers.get('content-disposition') ?? '') ?? [];
  return { stem, extension };
}

/** Downloads are fetched, and not linked, so that the wait and any failure can be shown. */
export async function save(
  response: Response,
  parts: (string | false | undefined)[],
  extension: string,
): Promise<void> {
  const link = document.createElement('a');
  link.download = parts.flatMap((part) => (part && safe(part)) || []).join('-') + extension;
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEPT_MS);
}
