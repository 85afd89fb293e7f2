import type { ComponentProps } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { LiveProgress } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { send, type Trouble } from '../lib/api.ts';
import { useCrawlPath } from '../lib/live.ts';
import { type Loaded, useAction, useLoad } from '../lib/loading.ts';
import type { Place } from '../lib/router.ts';
import { Await, Problem } from '../parts/states.tsx';
import { type Edits, type Offered, optionsOf } from './edits.ts';
import { OptionGroups } from './fields.tsx';
import { optionIn } from './orders.tsx';
import { Trial } from './trial.tsx';

export const urlsIn = (text: string): string[] => text.split(/\s+/).filter(Boolean);

interface SeedsProps {
  value: string;
  placeholder: string;
  isRequired: boolean;
  onInput(value: string): void;
}

export const SeedsInput = ({ isRequired, onInput, ...rest }: SeedsProps) => (
  <input
    {...rest}
    inputMode="url"
    spellcheck={false}
    autocapitalize="off"
    aria-label={t('Start addresses')}
    required={isRequired}
    onInput={(event) => onInput(event.currentTarget.value)}
  />
);

/** Opens the groups around an option's field, and puts the cursor in it. */
function focusOption(name: string | undefined): void {
  const field = document.getElementById(`option-${name}`);
  for (let group = field?.closest('details'); group; group = group.parentElement?.closest('details')) group.open = true;
  field?.focus();
}

/** An error that is about an option stands at its field instead. */
export const FormProblem = ({ error, offered }: { error?: Trouble; offered: Loaded<Offered> }) =>
  offered.data?.options.some(({ name }) => name === optionIn(error)) ? null : <Problem of={error} />;

type PanelProps = Omit<ComponentProps<typeof OptionGroups>, 'fields'> & { offered: Loaded<Offered> };

export function OptionsPanel({ offered, ...rest }: PanelProps) {
  useEffect(() => focusOption(optionIn(rest.error)), [rest.error]);
  return (
    <details>
      <summary>{t('Options')}</summary>
      <Await loaded={offered}>{({ options }) => <OptionGroups fields={options} {...rest} />}</Await>
    </details>
  );
}

interface Props {
  name: string;
  progress: LiveProgress;
  place: Place;
}

/** Goes on with a crawl under new options, or hands it more URLs. */
export function CrawlForm({ name, progress: { state, outcomes, limit }, place }: Props) {
  const [text, setText] = useState('');
  const [edits, setEdits] = useState<Edits>({});
  const [submitted, setSubmitted] = useState(0);
  const offered = useLoad<Offered>(useCrawlPath()('options'), `${state} ${limit} ${outcomes.skipped}`);
  const { isBusy, error, run } = useAction();
  const fields = offered.data?.options ?? [];
  const isRunning = state === 'running' || state === 'stopping';
  const hasPages = outcomes.stored + outcomes.pending > 0;
  const urls = urlsIn(text);
  const options = isRunning ? {} : optionsOf(fields, edits);
  const hasOptions = Object.keys(options).length > 0;
  // A link to an option leads there once, as soon as its field shows.
  const ledAt = useRef(0);
  useEffect(() => {
    if (isRunning || fields.length === 0 || ledAt.current === place.visit) return;
    ledAt.current = place.visit;
    focusOption(place.query.option);
  });

  function submit(event: Event) {
    event.preventDefault();
    void run(async () => {
      // New options end a pause, which would lose its secrets.
      const isAdding = isRunning || (state === 'paused' && !hasOptions);
      await (isAdding
        ? send('crawl/addresses', { name, urls })
        : send('crawl', { name, urls, add: hasPages, options }));
      await offered.reload();
      setSubmitted(isAdding ? urls.length : 0);
      setText('');
      setEdits({});
    });
  }

  const trial = outcomes.stored > 0 && <Trial name={name} fields={fields} edits={edits} />;
  return (
    <form class="card crawl-form" onSubmit={submit}>
      <div class="row">
        <SeedsInput
          value={text}
          placeholder={hasPages ? t('One or more new addresses') : 'https://example.org/docs/'}
          isRequired={!hasOptions}
          onInput={setText}
        />
        <button type="submit" class={hasPages ? 'button' : 'button primary'} disabled={isBusy}>
          {t(hasPages || isRunning ? 'Add to the crawl' : 'Start crawling')}
        </button>
      </div>
      <FormProblem error={error} offered={offered} />
      {submitted > 0 && !text && !error && (
        <p class="muted" role="status">
          {t('Submitted {n} address.|Submitted {n} addresses.', { n: submitted })}
        </p>
      )}
      {!isRunning && (
        <OptionsPanel offered={offered} edits={edits} onEdit={setEdits} error={error} extras={{ Content: trial }} />
      )}
      {hasOptions && (
        <footer class="row">
          <button type="submit" class="button primary" disabled={isBusy}>
            {t('Crawl with these options')}
          </button>
          <button type="button" class="button" onClick={() => setEdits({})}>
            {t('Discard the changes')}
          </button>
        </footer>
      )}
    </form>
  );
}
