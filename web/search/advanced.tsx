import { useState } from 'preact/hooks';
import { type Phrase, t } from '../language/index.ts';
import { type Advanced, compose } from './query.ts';

const FIELDS: [name: keyof Advanced, label: Phrase, example?: string][] = [
  ['all', 'All of these words'],
  ['phrase', 'This exact phrase'],
  ['any', 'Any of these words'],
  ['none', 'None of these words'],
  ['title', 'Words in the title'],
  ['site', 'Site', 'example.org/docs'],
  ['type', 'Type', 'pdf'],
  ['lang', 'Language', 'zh'],
  ['from', 'From this day'],
  ['to', 'Up to this day'],
];

export function AdvancedForm({ query, onSearch }: { query: string; onSearch(query: string): void }) {
  const [values, setValues] = useState<Advanced>({ all: query });
  const composed = compose(values);
  function submit(event: Event) {
    event.preventDefault();
    onSearch(composed);
  }
  return (
    <form class="card advanced" aria-label={t('Advanced search')} onSubmit={submit}>
      {FIELDS.map(([name, label, example]) => {
        const shared = {
          value: values[name] ?? '',
          onInput: (event: Event) => setValues({ ...values, [name]: (event.target as HTMLInputElement).value }),
        };
        return (
          <label key={name} class="field" for={`advanced-${name}`}>
            <span>{t(label)}</span>
            {name === 'from' || name === 'to' ? (
              <input id={`advanced-${name}`} type="date" {...shared} />
            ) : (
              <input id={`advanced-${name}`} placeholder={example} {...shared} />
            )}
          </label>
        );
      })}
      <footer>
        <code>{composed}</code>
        <button type="submit" class="button primary" disabled={!composed}>
          {t('Search')}
        </button>
      </footer>
    </form>
  );
}
