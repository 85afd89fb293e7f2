// Rewrites a response head that browsers accept into one that Node's parser accepts too.

export const MAX_HEAD_BYTES = 256 * 1024;

export const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

const printable = (text: string) => text.replace(/[^\t -~\x80-\xff]/g, ' ');
const trim = (text: string) => text.replace(/^[ \t]+|(?<![ \t])[ \t]+$/g, '');

function readFields(lines: string[]): [name: string, value: string][] {
  const fields: [string, string][] = [];
  let last: [string, string] | undefined;
  for (const line of lines.map(printable)) {
    if (last && /^[ \t]/.test(line)) {
      last[1] = trim(`${last[1]} ${trim(line)}`);
      continue;
    }
    const colon = line.indexOf(':');
    const name = trim(line.slice(0, Math.max(colon, 0))).toLowerCase();
    last = TOKEN.test(name) ? [name, trim(line.slice(colon + 1))] : undefined;
    if (last) fields.push(last);
  }
  return fields;
}

/**
 * `head` holds a byte to a character, from `HTTP` up to the empty line.
 * Lengths that disagree give `undefined`: browsers refuse those too.
 */
export function repairHead(head: string): { head: string; status: number; chunked: boolean } | undefined {
  const [first = '', ...lines] = head.split(/\r*\n|\r/);
  const [, code = '200', reason = ''] = /^\S*\s+([1-9]\d\d)(.*)/.exec(printable(first)) ?? [];
  const fields = readFields(lines);
  const valuesOf = (wanted: string) =>
    fields.filter(([name]) => name === wanted).flatMap(([, value]) => value.toLowerCase().split(',').map(trim));

  const chunked = valuesOf('transfer-encoding').includes('chunked');
  const lengths = new Set(
    valuesOf('content-length')
      .filter((value) => /^\d{1,15}$/.test(value))
      .map(Number),
  );
  if (!chunked && lengths.size > 1) return undefined;
  const framing = chunked ? ['transfer-encoding: chunked'] : [...lengths].map((length) => `content-length: ${length}`);
  const rest = fields
    .filter(([name]) => name !== 'content-length' && name !== 'transfer-encoding')
    .map(([name, value]) => `${name}: ${value}`);
  const tidy = [`HTTP/1.1 ${code} ${trim(reason)}`, ...rest, ...framing, '', ''].join('\r\n');
  return { head: tidy, status: Number(code), chunked };
}
