// An answer in the form that `responseType` asks for, other than text.
import { DomDocument, wrap } from '../dom/index.ts';
import { parseDocument, parseXml } from '../parsing/inert-parsers.ts';
import { host } from '../runtime/bridge.ts';
import { Blob } from '../web/blob.ts';
import { decodeUtf8 } from '../web/bytes.ts';
import type { Answer } from './transport.ts';

function documentOf(answer: Answer, type: string, allowsHtml: boolean): object | null {
  const essence = type.replace(/;.*/s, '').trim().toLowerCase() || 'text/xml';
  const document = new DomDocument(essence, answer.head.url);
  if (essence === 'text/html' && allowsHtml) parseDocument(host.decodeBody(answer.bytes, type), document);
  else if (!/[/+]xml$/.test(essence) || parseXml(host.decodeBody(answer.bytes, type || essence, 'utf-8'), document))
    return null;
  return wrap(document);
}

export function responseAs(responseType: string, answer: Answer, type: string): unknown {
  if (responseType === 'arraybuffer') return answer.bytes.buffer;
  if (responseType === 'blob') return new Blob([answer.bytes], { type });
  if (responseType !== 'json') return documentOf(answer, type, responseType === 'document');
  try {
    return JSON.parse(decodeUtf8(answer.bytes));
  } catch {
    return null;
  }
}
