// Newer methods of Uint8Array and ArrayBuffer.

import { binaryToBytes, toBinary } from '../web/bytes.ts';
import { atob, btoa } from '../web/text-coding.ts';

interface Options {
  alphabet?: string;
  omitPadding?: boolean;
}

export const byteStatics = {
  fromBase64(text: string, options?: Options) {
    const plain = options?.alphabet === 'base64url' ? text.replaceAll('-', '+').replaceAll('_', '/') : text;
    return binaryToBytes(atob(plain));
  },
  fromHex(text: string) {
    if (text.length % 2 === 1 || /[^\da-f]/i.test(text)) throw new SyntaxError('The input is not hexadecimal');
    return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  },
};

export const byteMethods = {
  toBase64(this: Uint8Array, options?: Options) {
    const padded = btoa(toBinary(this));
    const text = options?.omitPadding ? padded.replaceAll('=', '') : padded;
    return options?.alphabet === 'base64url' ? text.replaceAll('+', '-').replaceAll('/', '_') : text;
  },
  toHex(this: Uint8Array) {
    return Array.from(this, (byte) => byte.toString(16).padStart(2, '0')).join('');
  },
};

/** A copy: the original stays usable. */
function transfer(this: ArrayBuffer, length = this.byteLength): ArrayBuffer {
  const copy = new Uint8Array(length);
  copy.set(new Uint8Array(this).subarray(0, length));
  return copy.buffer;
}

export const bufferMethods = { transfer, transferToFixedLength: transfer };
