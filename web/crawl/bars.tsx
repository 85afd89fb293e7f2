import { number } from '../lib/format.ts';

export interface Bar {
  label: string;
  href: string;
  /** Counts by tone, which stand end to end. */
  parts: Record<string, number>;
}

const sumOf = ({ parts }: Pick<Bar, 'parts'>) => Object.values(parts).reduce((sum, count) => sum + count, 0);

export const Meter = ({ parts, whole = sumOf({ parts }) }: { parts: Bar['parts']; whole?: number }) => (
  <span class="meter">
    {Object.entries(parts).map(
      ([tone, count]) =>
        count > 0 && <i key={tone} class={`tone-${tone}`} style={{ width: `${(count / whole) * 100}%` }} />,
    )}
  </span>
);

export function Bars({ bars }: { bars: Bar[] }) {
  const longest = Math.max(...bars.map(sumOf));
  return (
    <div class="bars">
      {bars.map((bar) => (
        <a key={bar.href} href={bar.href} title={bar.label}>
          <span>{bar.label}</span>
          <Meter parts={bar.parts} whole={longest} />
          <b>{number(sumOf(bar))}</b>
        </a>
      ))}
    </div>
  );
}
