import { useState } from 'preact/hooks';
import type { ChangeEntry, FieldChange, Passage } from '../../src/http/types.ts';
import { changeName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { clock, day, shown } from '../lib/format.ts';
import { PageLink } from '../parts/links.tsx';
import { Badge, MembersOnly } from '../parts/widgets.tsx';

const PASSAGES_AT_FIRST = 3;

const Difference = ({ before, removed, added, after }: Passage) => (
  <p dir="auto">
    {before}
    {removed && <del>{removed}</del>}
    {added && <ins>{added}</ins>}
    {after}
  </p>
);

const textOf = (value: unknown) => (value === null || (Array.isArray(value) && value.length === 0) ? '' : shown(value));

const Field = ({ name, before, after }: FieldChange) => (
  <div class="field-change">
    <span class="tag">{name}</span>
    <Difference before="" removed={textOf(before)} added={textOf(after)} after="" />
  </div>
);

function Differences({ text, fields, isCut }: ChangeEntry) {
  const [isWhole, setWhole] = useState(text.length <= PASSAGES_AT_FIRST);
  if (text.length + fields.length === 0) return null;
  return (
    <div class="differences">
      {fields.map((field) => (
        <Field key={field.name} {...field} />
      ))}
      {text.slice(0, isWhole ? undefined : PASSAGES_AT_FIRST).map((passage, at) => (
        <Difference key={at} {...passage} />
      ))}
      {!isWhole && (
        <button type="button" class="quiet" onClick={() => setWhole(true)}>
          {t('Show {n} more difference|Show {n} more differences', { n: text.length - PASSAGES_AT_FIRST })}
        </button>
      )}
      {isWhole && isCut && <small class="muted">{t('More has changed than is shown.')}</small>}
    </div>
  );
}

function Entry({ change }: { change: ChangeEntry }) {
  const { kind, at, url, title, detail, restricted } = change;
  return (
    <li class={`tone-${kind}`}>
      <time dateTime={at}>{clock(at, 'short')}</time>
      <div class="card">
        <div class="row">
          <PageLink url={url} title={title} />
          {restricted && <MembersOnly />}
          <Badge tone={kind}>{changeName(kind)}</Badge>
        </div>
        {detail && <small class="muted">{detail}</small>}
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
