// Fields and rows, as a page has them or as a trial finds them.
import type { ComponentChildren } from 'preact';
import type { Fields } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { shown } from '../lib/format.ts';
import { Card, Table } from '../parts/widgets.tsx';

const ROWS_SHOWN = 200;

export const Pairs = ({ pairs }: { pairs: [string, ComponentChildren][] }) => (
  <dl class="pairs">
    {pairs.map(
      ([name, value]) =>
        (value || value === 0) && (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ),
    )}
  </dl>
);

export const Values = ({ title, values }: { title: string; values: Fields }) =>
  Object.keys(values).length > 0 ? (
    <Card title={title}>
      <Pairs
        pairs={Object.entries(values).map(([name, value]) => [
          name,
          shown(value) || <i class="muted">{t('Nothing found')}</i>,
        ])}
      />
    </Card>
  ) : null;

export function Findings({
  fields,
  rows,
  rowCount = rows.length,
}: {
  fields: Fields;
  rows: Fields[];
  rowCount?: number;
}) {
  const listed = rows.slice(0, ROWS_SHOWN);
  const columns = [...new Set(listed.flatMap(Object.keys))];
  return (
    <>
      <Values title={t('Fields')} values={fields} />
      {rowCount > 0 && (
        <Card
          title={t('{n} row|{n} rows', { n: rowCount })}
          aside={rowCount > listed.length && t('The first {n}', { n: listed.length })}
        >
          <Table heads={columns}>
            {listed.map((row, at) => (
              <tr key={at}>
                {columns.map((name) => (
                  <td key={name}>{shown(row[name])}</td>
                ))}
              </tr>
            ))}
          </Table>
        </Card>
      )}
    </>
  );
}
