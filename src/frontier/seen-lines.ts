const SLOT_BITS = 20;

/** The lines of text that a crawl has met lately, in a fixed 4 MB. A line that was pushed out looks new, never the reverse. */
export class SeenLines {
  readonly #slots = new Uint32Array(2 ** SLOT_BITS);

  /** Returns whether any of the lines is new to the host. */
  add(host: string, lines: Uint32Array): boolean {
    let salt = 0;
    for (let index = 0; index < host.length; index++) salt = Math.imul(salt, 31) + host.charCodeAt(index);
    let isNew = false;
    for (const line of lines) {
      const hash = (line ^ salt) >>> 0;
      const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
      isNew ||= this.#slots[slot] !== hash;
      this.#slots[slot] = hash;
    }
    return isNew;
  }
}
