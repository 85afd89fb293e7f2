export const XML_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&apos;' };
/** XML 1.0 has no way to write most of these, not even as references. */
const UNWRITABLE = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;

export const xmlText = (value: unknown): string =>
  String(value)
    .replace(UNWRITABLE, '')
    .replace(/[&<>"']/g, (mark) => ENTITIES[mark] ?? mark);
