import type { PageRecord, ScriptAdditions } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { request } from '../lib/api.ts';
import { save } from '../lib/download.ts';
import { readable } from '../lib/format.ts';
import { useCrawlPath } from '../lib/live.ts';
import { useAction, useLoad } from '../lib/loading.ts';
import { Icon } from '../parts/icon.tsx';
import { CanonicalUrl } from '../parts/links.tsx';
import { Await, Empty, Problem } from '../parts/states.tsx';
import { Card, Tabs } from '../parts/widgets.tsx';
import { LinkList } from './links.tsx';
import { Prose } from './prose.tsx';

export const MainText = ({ record: { text, markdown } }: { record: PageRecord }) =>
  text ? (
    <article class="card">
      <Prose text={markdown || text} isMarkdown={markdown !== ''} />
    </article>
  ) : (
    <Empty icon="pages" title={t('No text was stored for this address')} />
  );

const ranScripts = ({ renderer }: PageRecord) => renderer === 'light' || renderer === 'browser';

export function Scripts({ record }: { record: PageRecord }) {
  const path = useCrawlPath()(`pages/${record.id}/scripts`);
  const loaded = useLoad<ScriptAdditions>(ranScripts(record) ? path : undefined);
  if (!ranScripts(record)) {
    return (
      <Empty icon="crawl" title={t('No scripts were run on this page')}>
        <p>{t('It has none, they add nothing to pages like it, or the crawl turned them off.')}</p>
      </Empty>
    );
  }
  return (
    <Await loaded={loaded}>
      {({ served, rendered, text, links, data }) => (
        <div class="stack">
          <p class="notice">
            {t('The page was served with {served} characters of text, and had {rendered} after its scripts.', {
              served,
              rendered,
            })}
          </p>
          {text && (
            <Card title={t('Text that scripts added')}>
              <div class="added">
                <Prose text={text} />
              </div>
            </Card>
          )}
          {links.length > 0 && (
            <Card title={t('Links that scripts added')}>
              <LinkList links={links} />
            </Card>
          )}
          {data.length > 0 && (
            <Card title={t('Data that it loaded')}>
              <ul class="list">
                {data.map((url) => (
                  <li key={url}>
                    <CanonicalUrl url={url} />
                  </li>
                ))}
              </ul>
            </Card>
          )}
          {!text && links.length === 0 && <Empty icon="check" title={t('Scripts added no text and no link')} />}
        </div>
      )}
    </Await>
  );
}

/** It is named after its whole address, as a site has many an `index.html`. */
function DownloadOriginal({ id, url, contentType }: PageRecord) {
  const path = useCrawlPath()(`pages/${id}/body`);
  const { error, run } = useAction();
  const [, stem, own = ''] = /^(.*?\/.*?)(\.\w{2,5})?$/s.exec(readable(url)) ?? [];
  const extension = /html/.test(contentType ?? '') ? '.html' : own;
  return (
    <>
      <button
        type="button"
        class="button"
        onClick={() => run(async () => save(await request(path), [stem], extension))}
      >
        <Icon name="export" />
        {t('Download the original')}
      </button>
      <Problem of={error} />
    </>
  );
}

export function Copy({ record, as }: { record: PageRecord; as?: string }) {
  const source = useCrawlPath()(`api/pages/${record.id}/copy`, { served: as === 'served' });
  if (record.outcome !== 'stored') return <Empty icon="pages" title={t('No copy was stored for this address')} />;
  const download = <DownloadOriginal {...record} />;
  if (!/html/.test(record.contentType ?? 'html'))
    return (
      <Empty icon="pages" title={t('This is a file, not a web page')}>
        {download}
      </Empty>
    );
  return (
    <div class="stack">
      <div class="row spread">
        {ranScripts(record) && (
          <Tabs
            name="as"
            label={t('Stored copy')}
            look="segments"
            value={as}
            choices={[
              ['shown', t('After its scripts')],
              ['served', t('As it was served')],
            ]}
          />
        )}
        {download}
      </div>
      <iframe key={source} class="copy" sandbox="" src={source} title={t('Stored copy')} />
      <small class="muted">
        {t('Scripts and the network are off. Pictures and style sheets show if the crawl archived them.')}
      </small>
    </div>
  );
}
