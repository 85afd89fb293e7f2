import { useState } from 'preact/hooks';
import type { ChangeEntry, FieldChange, Passage } from '../../src/http/types.ts';
import { changeName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { clock, day, readable, shown } from '../lib/format.ts';
import { PageLink, pageHref } from '../parts/links.tsx';
import { Original } from '../parts/states.tsx';
import { Badge, MembersOnly } from '../parts/widgets.tsx';
import { columnsOf, isSame, type RowPair, rowPairsOf } from './rows.ts';

const PARTS_AT_FIRST = 5;

const Difference = ({ before, removed, added, after }: Passage) => (
  <p dir="auto">
    {before}
    {removed && <del>{removed}</del>}
    {added && <ins>{added}</ins>}
    {after}
  </p>
);

/** Of two lists, only the items that went or came. */
function Value({ name, before, after }: FieldChange) {
  const only = (own: unknown, other: unknown) =>
    Array.isArray(own) && Array.isArray(other) ? own.filter((item) => !other.some((each) => isSame(item, each))) : own;
  const [went, came] = [shown(only(before, after)), shown(only(after, before))];
  const [removed, added] = went || came ? [went, came] : [shown(before), shown(after)];
  return (
    <div class="field-change">
      <span class="tag">{name}</span>
      <Difference before="" removed={removed} added={added} after="" />
    </div>
  );
}

/** A row goes by its key, or else by its first cell that stayed. */
function Row({ pair: { key, before, after } }: { pair: RowPair }) {
  const all = Object.keys({ ...before, ...after });
  const columns = columnsOf({ ...before, ...after });
  const differs = (name: string) => !isSame(before?.[name], after?.[name]);
  const label = key ?? columns.flatMap((name) => (differs(name) ? [] : shown(after?.[name]))).find(Boolean);
  return (
    <div class="row row-change">
      <b>{before && after ? label : t(after ? 'New row' : 'Removed row')}</b>
      {(columns.some(differs) ? columns : all).filter(differs).map((name) => (
        <Value key={name} name={name} before={before?.[name]} after={after?.[name]} />
      ))}
    </div>
  );
}

function Differences(change: ChangeEntry) {
  const { text, fields, isCut } = change;
  const [isWhole, setWhole] = useState(false);
  const rows = rowPairsOf(change);
  const parts = [
    ...fields.filter(({ name }) => name !== 'rows').map((field) => <Value key={field.name} {...field} />),
    ...(rows === 'too-many'
      ? [<p key="rows">{t('Too many rows changed to show.')}</p>]
      : (rows ?? []).map((pair, at) => <Row key={`row ${at}`} pair={pair} />)),
    ...(rows?.length === 0 ? [<p key="rows">{t('Rows have moved.')}</p>] : []),
    ...text.map((passage, at) => <Difference key={`text ${at}`} {...passage} />),
  ];
  const hidden = isWhole ? 0 : Math.max(parts.length - PARTS_AT_FIRST, 0);
  if (parts.length === 0) return null;
  return (
    <div class="differences">
      {parts.slice(0, parts.length - hidden)}
      {hidden > 0 && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          {t('Show {n} more difference|Show {n} more differences', { n: hidden })}
        </button>
      )}
      {hidden === 0 && isCut && <small class="muted">{t('More has changed than is shown.')}</small>}
    </div>
  );
}

function Cause({ cause, detail }: ChangeEntry) {
  if (!cause) return <Original text={detail} />;
  return (
    <small class="muted">
      {cause.reason === 'moved' ? t('It was at') : whyOf(cause)}{' '}
      {cause.url && <a href={pageHref(cause.url)}>{readable(cause.url)}</a>}
    </small>
  );
}

function Entry({ change }: { change: ChangeEntry }) {
  const { kind, at, url, title, restricted } = change;
  return (
    <li class={`tone-${kind}`}>
      <time dateTime={at}>{clock(at, 'short')}</time>
      <div class="card">
        <div class="row">
          <PageLink url={url} title={title} />
          {restricted && <MembersOnly />}
          <Badge tone={kind}>{changeName(kind)}</Badge>
        </div>
        <Cause {...change} />
        <Differences {...change} />
      </div>
    </li>
  );
}

/** Changes by the reader's own days. */
export const Timeline = ({ changes }: { changes: ChangeEntry[] }) => (
  <div class="stack">
    {[...new Set(changes.map(({ at }) => day(at)))].map((date) => (
      <section key={date} class="timeline">
        <h2>{date}</h2>
        <ol>
          {changes
            .filter(({ at }) => day(at) === date)
            .map((change) => (
              <Entry key={change.id} change={change} />
            ))}
        </ol>
      </section>
    ))}
  </div>
);
