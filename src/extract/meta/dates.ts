// Dates as pages write them, turned into ISO 8601.
const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const NUMERALS = '〇一二三四五六七八九';
const MONTH = `(?<name>${MONTHS.join('|')})[a-z]{0,6}\\.?`;

const SPELLINGS = [
  /(?<!\d)(?<year>\d{4}) ?[-/.年년] ?(?<month>\d\d?) ?[-/.月월] ?(?<day>\d\d?)(?!\d) ?[日号號일]?/,
  new RegExp(`\\b${MONTH} (?<day>\\d\\d?)(?:st|nd|rd|th)?,? (?<year>\\d{4})`, 'i'),
  new RegExp(`(?<!\\d)(?<day>\\d\\d?)(?:st|nd|rd|th)?[ -](?:of )?${MONTH},?[ -](?<year>\\d{4})`, 'i'),
  /(?<![\d.])(?<day>\d\d?)\.(?<month>\d\d?)\.(?<year>\d{4})/,
  /(?<!\d)(?<either>\d\d?)\/(?<other>\d\d?)\/(?<year>\d{4})/,
  /^(?<year>\d{4})(?<month>\d\d)(?<day>\d\d)(?=$|T)/,
];

const TIME =
  /^[T ,]*(?:at |[-–] )?(?<half>上午|下午|晚上)? ?(?<hour>\d\d?)[:时時点](?<minute>\d\d)分?(?::?(?<second>\d\d)秒?(?:\.\d+)?)? ?(?<noon>[ap](?=\.?m\b))?(?:\.?m\.?)? ?(?<zone>(?:Z|GMT|UTC)\b(?![+-])|(?:GMT|UTC)?[+-]\d\d:?\d\d)?/i;

/** 二〇二四年五月二十一日 becomes 2024年5月21日. */
const withDigits = (text: string) =>
  text.replace(/[〇○零一二三四五六七八九十]+(?=[年月日号號])/g, (numeral) => {
    const digits = numeral.replace(/[○零]/g, '〇').replace(/[^十]/g, (digit) => String(NUMERALS.indexOf(digit)));
    return digits.replace(/^十/, '1十').replace(/十$/, '0').replace('十', '');
  });

const pad = (number: number) => String(number).padStart(2, '0');

function dayOf({ year, month, name, day, either, other }: Record<string, string | undefined>): string | undefined {
  const [a, b] = [Number(either), Number(other)];
  // 03/04/2024 is March in one country and April in the next.
  if (a <= 12 && b <= 12 && a !== b) return undefined;
  const monthNumber = name ? MONTHS.indexOf(name.toLowerCase()) + 1 : either ? Math.min(a, b) : Number(month);
  const text = `${year}-${pad(monthNumber)}-${pad(either ? Math.max(a, b) : Number(day))}`;
  const time = Date.parse(text);
  const exists = !Number.isNaN(time) && new Date(time).toISOString().startsWith(text);
  return exists && Number(year) >= 1600 && Number(year) < 2200 ? text : undefined;
}

function timeOf(rest: string): string {
  const { half, hour, minute, second = '00', noon, zone = '' } = TIME.exec(rest)?.groups ?? {};
  const isLate = noon ? /p/i.test(noon) : half ? half !== '上午' : undefined;
  const hours = isLate === undefined ? Number(hour) : (Number(hour) % 12) + (isLate ? 12 : 0);
  if (!(hours < 24 && Number(minute) < 60 && Number(second) < 60)) return '';
  const offset = /([+-]\d\d):?(\d\d)/.exec(zone);
  return `T${pad(hours)}:${minute}:${second}${offset ? `${offset[1]}:${offset[2]}` : zone && 'Z'}`;
}

/** Every date has a year, in digits or in the numerals and wide forms of Chinese text. */
export const mayHoldDate = (text: string): boolean => /\d{4}|[\u25cb\u3007-\uffff]/.test(text);

/** The first date in a short text, with as much of the time and zone as it gives: none is made up. */
export function readDate(raw: string): string | undefined {
  if (!mayHoldDate(raw)) return undefined;
  const text = withDigits(raw.slice(0, 200).normalize('NFKC').replace(/\s+/g, ' ').trim());
  if (/^1\d{9}(\d{3})?$/.test(text)) return new Date(Number(text.padEnd(13, '0'))).toISOString().replace(/\.\d+/, '');
  const [match] = SPELLINGS.map((spelling) => spelling.exec(text))
    .filter((found) => found !== null)
    .sort((a, b) => a.index - b.index);
  const day = match?.groups && dayOf(match.groups);
  return match && day && day + timeOf(text.slice(match.index + match[0].length));
}
