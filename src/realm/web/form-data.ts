import { type DomElement, fire, formEntries, isTag, nodeOf } from '../dom/index.ts';
import { published } from '../runtime/globals.ts';
import { Blob, bytesOfBlob, File } from './blob.ts';
import { randomUuid } from './crypto.ts';
import { EntryList, entriesOf } from './entry-list.ts';

function convert(value: unknown, filename: unknown): string | File {
  if (!(value instanceof Blob)) return `${value}`;
  return value instanceof File && filename === undefined
    ? value
    : new File([value], filename ?? 'blob', { type: value.type });
}

export class FormData extends EntryList<string | File> {
  constructor(form?: unknown, submitter?: unknown) {
    super({ list: [], convert });
    if (form === undefined) return;
    const element = nodeOf(form) ?? null;
    if (!isTag(element, 'form')) throw new TypeError('FormData needs a form element');
    for (const { name, value, isFile } of formEntries(
      element as DomElement,
      nodeOf(submitter) as DomElement | undefined,
    )) {
      entriesOf(this).list.push([name, isFile ? new File([], '', { type: 'application/octet-stream' }) : value]);
    }
    fire(form as object, 'formdata', { bubbles: true, formData: this }, 'FormDataEvent');
  }
}

export const formDataInterface = published('FormData', () => FormData);

const quoted = (text: string) => `"${text.replace(/["\r\n]/g, encodeURIComponent)}"`;

export function encodeMultipart(form: FormData): { bytes: Uint8Array; type: string } {
  const boundary = `----FormBoundary${randomUuid().slice(-12)}`;
  const parts = entriesOf(form).list.flatMap(([name, value]) => {
    const head = `--${boundary}\r\nContent-Disposition: form-data; name=${quoted(name)}`;
    if (typeof value === 'string') return [`${head}\r\n\r\n${value.replace(/\r\n?|\n/g, '\r\n')}\r\n`];
    const type = value.type || 'application/octet-stream';
    return [`${head}; filename=${quoted(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value, '\r\n'];
  });
  return {
    bytes: bytesOfBlob(new Blob([...parts, `--${boundary}--\r\n`])),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}
