// A sheet holds dates and percentages as plain numbers. Only a cell's format says what they are.
import { child, childrenOf, type XmlElement } from '../../parts/xml.ts';

const DAY_MS = 86_400_000;
/** The built-in formats that matter (ECMA-376, 18.8.30), the East Asian dates among them. */
const BUILT_IN: [first: number, last: number, code: string][] = [
  [9, 10, '%'],
  [14, 17, 'y'],
  [18, 21, 'h'],
  [22, 22, 'y h'],
  [27, 31, 'y'],
  [32, 35, 'h'],
  [36, 36, 'y'],
  [45, 47, 'h'],
  [50, 58, 'y'],
];

/** Excel shows 15 digits, so that 0.1 + 0.2 is 0.3. */
const rounded = (value: number) => String(Number(value.toPrecision(15)));

function formatterFor(code: string, epoch: number): (value: number) => string {
  const letters = code.replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|General/gi, '');
  const hasTime = /[hs]/i.test(letters);
  const hasDate = /[yd]/i.test(letters) || (!hasTime && /m/i.test(letters));
  if (!hasDate && !hasTime) return letters.includes('%') ? (value) => `${rounded(value * 100)}%` : rounded;
  return (value) => {
    const moment = new Date(epoch + Math.round((value * DAY_MS) / 1000) * 1000);
    if (!(value >= 0 && moment.getUTCFullYear() <= 9999)) return rounded(value);
    const [day, time] = [moment.toISOString().slice(0, 10), moment.toISOString().slice(11, 19)];
    if (hasDate) return hasTime ? `${day} ${time}` : day;
    return /\[h/i.test(letters) ? Math.floor(value * 24 + 1e-6) + time.slice(2) : time;
  };
}

/** Returns a function that writes a number in the style of that index. */
export function numberWriter(
  styles: XmlElement | undefined,
  from1904: boolean,
): (value: number, style: number) => string {
  const sheet = child(styles, 'styleSheet');
  const epoch = from1904 ? Date.UTC(1904, 0, 1) : Date.UTC(1899, 11, 30);
  const custom = new Map(
    childrenOf(child(sheet, 'numFmts')).map(({ attributes }) => [Number(attributes.numFmtId), attributes.formatCode]),
  );
  const formatters = childrenOf(child(sheet, 'cellXfs')).map(({ attributes }) => {
    const id = Number(attributes.numFmtId);
    return formatterFor(
      custom.get(id) ?? BUILT_IN.find(([first, last]) => id >= first && id <= last)?.[2] ?? '',
      epoch,
    );
  });
  return (value, style) => (formatters[style] ?? rounded)(value);
}
