import { useState } from 'preact/hooks';
import type { CrawlListing } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { failure, request, withQuery } from '../lib/api.ts';
import { fileNameOf, save } from '../lib/download.ts';
import { timeStamp } from '../lib/format.ts';
import { useLive } from '../lib/live.ts';
import { useAction } from '../lib/loading.ts';
import type { Place } from '../lib/router.ts';
import { Icon } from '../parts/icon.tsx';
import { PageFilters } from '../parts/page-filters.tsx';
import { Problem } from '../parts/states.tsx';
import { Card, Heading } from '../parts/widgets.tsx';
import { FILTERS, FORMATS, type Format, VARIANTS, type Variant } from './formats.ts';

/** The file is named after its crawl, what it holds and the time. Gives the number of its records. */
async function download({ name, urls }: CrawlListing, format: Format, given: Place['query'], variant?: Variant) {
  const response = await request(withQuery('export', { name, format, ...given, ...(variant && { [variant]: true }) }));
  const records = Number(response.headers.get('x-records'));
  if (variant === 'rows' && records === 0) throw failure({ code: 'no-rows', text: '' });
  const { stem, extension } = fileNameOf(response);
  const crawl = name === 'default' && urls[0] ? new URL(urls[0]).hostname : name;
  await save(response, [crawl, stem, variant, ...Object.values(given), timeStamp()], extension);
  return records;
}

function Offer({ crawl, format, query }: { crawl: CrawlListing; format: Format } & Pick<Place, 'query'>) {
  const { title, about, variants = [], filters = FILTERS, setting } = FORMATS[format];
  const [typed, setTyped] = useState('');
  const [records, setRecords] = useState<number>();
  const { isBusy, error, run } = useAction();
  const start = (variant?: Variant) => () => {
    if (isBusy) return;
    const own = setting && setting.variant === variant && { [setting.name]: typed.trim() };
    const given = { ...Object.fromEntries(filters.map((filter) => [filter, query[filter]])), ...own };
    setRecords(undefined);
    void run(() => download(crawl, format, given, variant).then(setRecords));
  };
  const isUnfiltered = FILTERS.some((filter) => query[filter] && !filters.includes(filter));
  return (
    <Card
      title={t(title)}
      aside={
        <span class="muted" role="status">
          {records !== undefined && t('{n} record saved|{n} records saved', { n: records })}
        </span>
      }
    >
      <p class="muted">{t(about)}</p>
      {isUnfiltered && (
        <p class="notice">
          {t(
            filters.length > 0
              ? 'The period does not apply to this format.'
              : 'The filters do not apply to this format.',
          )}
        </p>
      )}
      {setting && (
        <label class="row setting">
          {t(setting.label)}
          <input value={typed} placeholder={setting.example} onInput={(event) => setTyped(event.currentTarget.value)} />
        </label>
      )}
      <Problem of={error} />
      <div class="row">
        <button
          type="button"
          class="button"
          aria-disabled={isBusy}
          aria-label={`${t('Download')} ${t(title)}`}
          onClick={start()}
        >
          <Icon name="export" />
          {t(isBusy ? 'Preparing…' : 'Download')}
        </button>
        {variants.map((variant) => (
          <button
            key={variant}
            type="button"
            class="quiet"
            aria-disabled={isBusy}
            aria-label={`${t(VARIANTS[variant])} ${t(title)}`}
            onClick={start(variant)}
          >
            {t(VARIANTS[variant])}
          </button>
        ))}
      </div>
    </Card>
  );
}

export function ExportView({ query }: Place) {
  const { crawl } = useLive();
  return (
    <div class="stack">
      <Heading
        title={t('Export')}
        about={t('Take the crawl with you. Pages fetched with a login are in all but the sitemap and llms.txt.')}
      />
      <PageFilters query={query} />
      <div class="panels exports">
        {crawl &&
          (Object.keys(FORMATS) as Format[]).map((format) => (
            <Offer key={format} crawl={crawl} format={format} query={query} />
          ))}
      </div>
    </div>
  );
}
