import { useState } from 'preact/hooks';
import type { OptionField, PageList, Preview } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { send, withQuery } from '../lib/api.ts';
import { useAction, useLoad } from '../lib/loading.ts';
import { Findings } from '../pages/findings.tsx';
import { Problem } from '../parts/states.tsx';
import { type Edits, linesOf, typedIn } from './edits.ts';

const PAGES_SUGGESTED = 20;

/** Reads one stored page under the fields and rows that are in the form. */
export function Trial({ name, fields, edits }: { name: string; fields: OptionField[]; edits: Edits }) {
  const [typed, setTyped] = useState('');
  const [preview, setPreview] = useState<Preview>();
  const { isBusy, error, run } = useAction();
  const pages = useLoad<PageList>(
    withQuery('pages', { name, outcome: 'stored', q: typed.trim(), limit: PAGES_SUGGESTED }),
  );
  const suggested = pages.data?.rows ?? [];
  const [field = '', rows = ''] = ['field', 'rows'].map((option) =>
    fields.flatMap((each) => (each.name === option ? typedIn(each, edits).trim() : [])).at(0),
  );

  function attempt(event: Event) {
    event.preventDefault();
    const url = typed.trim() || suggested[0]?.url;
    setPreview(undefined);
    void run(() => send<Preview>('preview', { name, url, field: linesOf(field), rows }).then(setPreview));
  }

  return (
    <div class="stack trial">
      <div class="row">
        <label class="field">
          <span>{t('Try the fields and rows on a stored page')}</span>
          <input
            value={typed}
            list="stored-pages"
            placeholder={suggested[0]?.url}
            spellcheck={false}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={(event) => event.key === 'Enter' && attempt(event)}
          />
        </label>
        <datalist id="stored-pages">
          {suggested.map(({ url, title }) => (
            <option key={url} value={url} label={title} />
          ))}
        </datalist>
        <button type="button" class="button" disabled={!field && !rows} aria-disabled={isBusy} onClick={attempt}>
          {t('Try')}
        </button>
      </div>
      <Problem of={error} />
      <div class="stack" aria-live="polite">
        {preview && <Findings {...preview} />}
        {preview?.rowCount === 0 && rows && <p class="notice">{t('No row was found on this page.')}</p>}
      </div>
    </div>
  );
}
