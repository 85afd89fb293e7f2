import { useState } from 'preact/hooks';
import { type Phrase, t } from '../language/index.ts';
import { type Advanced, compose, decompose, isReversed, unknownLanguages } from './advanced-query.ts';

const FIELDS: [name: keyof Advanced, label: Phrase, example?: string][] = [
  ['all', 'All of these words'],
  ['phrase', 'This exact phrase'],
  ['any', 'Any of these words'],
  ['none', 'None of these words'],
  ['title', 'Words in the title'],
  ['site', 'Site', 'example.org/docs'],
  ['type', 'Type', 'pdf, docx'],
  ['lang', 'Language', 'English, 中文'],
  ['other', 'Other terms', 'kind:article'],
  ['from', 'From this day'],
  ['to', 'Up to this day'],
];

export function AdvancedForm({ query, onSearch }: { query: string; onSearch(query: string): void }) {
  const [values, setValues] = useState(() => decompose(query));
  const [composed, [unknown]] = [compose(values), unknownLanguages(values)];
  function submit(event: Event) {
    event.preventDefault();
    if (!unknown) onSearch(composed);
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
      <p class="hints" role="status">
        {unknown && (
          <span class="bad">
            {t('“{name}” is no language that is known here. Give its name, or a tag such as en.', {
              name: unknown,
            })}{' '}
          </span>
        )}
        {isReversed(values) && t('The days are the wrong way round, so the search is from the earlier to the later.')}
      </p>
      <footer>
        <code>{composed}</code>
        <button type="submit" class="button primary" disabled={!composed || Boolean(unknown)}>
          {t('Search')}
        </button>
      </footer>
    </form>
  );
}
