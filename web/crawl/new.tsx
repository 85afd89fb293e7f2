import { useState } from 'preact/hooks';
import { t } from '../language/index.ts';
import { failure, send } from '../lib/api.ts';
import { useLive } from '../lib/live.ts';
import { useAction, useLoad } from '../lib/loading.ts';
import { go, hrefOf } from '../lib/router.ts';
import { Heading } from '../parts/widgets.tsx';
import { type Edits, type Offered, optionsOf } from './edits.ts';
import { FormProblem, OptionsPanel, SeedsInput, urlsIn } from './form.tsx';

const DEFAULT = 'default';

/** The first crawl is the one that commands mean without a name. A later one is called after its site. */
function nameFor(url = '', taken: string[]): string {
  if (taken.length === 0) return DEFAULT;
  const site = url
    .replace(/^(\w+:\/\/)?([^/]*@)?(www\.)?|[/?#].*/g, '')
    .replace(/[^\w-]+/g, '-')
    .replace(/^-|-$/g, '');
  const stem = site.slice(0, 40).toLowerCase() || 'crawl';
  let name = stem;
  for (let count = 2; taken.includes(name); count++) name = `${stem}-${count}`;
  return name;
}

export function NewCrawlView() {
  const { crawls, list } = useLive();
  const [text, setText] = useState('');
  const [typedName, setName] = useState('');
  const [edits, setEdits] = useState<Edits>({});
  const offered = useLoad<Offered>('options?blank=true');
  const { isBusy, error, run } = useAction();
  const [urls, only] = [urlsIn(text), list.data?.only];
  // A start that was refused may have left a crawl with nothing in it.
  const taken = crawls.filter(({ state }) => state !== 'empty').map(({ name }) => name.toLowerCase());
  const name = only ?? (typedName.trim() || nameFor(urls[0], taken));

  function submit(event: Event) {
    event.preventDefault();
    void run(async () => {
      if (taken.includes(name.toLowerCase())) throw failure({ code: 'name-taken', text: name });
      await send('crawl', { name, urls, options: optionsOf(offered.data?.options ?? [], edits) });
      await list.reload();
      go(hrefOf('crawl', { name: (taken.length > 0 || name !== DEFAULT) && name }), { replace: true });
    });
  }

  return (
    <div class="stack first-crawl">
      <Heading
        title={t('Start a crawl')}
        about={t(
          'Give an address. Its folder and all below it are crawled, scripts included, and can be searched as they arrive.',
        )}
      />
      <form class="card crawl-form" onSubmit={submit}>
        <div class="row">
          <SeedsInput value={text} placeholder="https://example.org/docs/" isRequired onInput={setText} />
          <button type="submit" class="button primary" disabled={isBusy}>
            {t('Start crawling')}
          </button>
        </div>
        {!only && (
          <label class="row crawl-name">
            {t('Name')}
            <input
              value={typedName}
              placeholder={name}
              spellcheck={false}
              autocapitalize="off"
              onInput={(event) => setName(event.currentTarget.value)}
            />
          </label>
        )}
        <FormProblem error={error} offered={offered} />
        <OptionsPanel offered={offered} edits={edits} onEdit={setEdits} error={error} />
      </form>
    </div>
  );
}
