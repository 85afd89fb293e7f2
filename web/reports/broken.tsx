import { useState } from 'preact/hooks';
import type { BrokenLink, BrokenLinks } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { useFollowed } from '../lib/live.ts';
import { type Place, pageOf } from '../lib/router.ts';
import { LinksIn } from '../pages/links.tsx';
import { PageLink } from '../parts/links.tsx';
import { Await, Empty } from '../parts/states.tsx';
import { Heading, Pager, Table } from '../parts/widgets.tsx';

const ROWS = 50;
const HOLDERS_AT_FIRST = 5;

function Holders({ id, foundOn, foundOnCount: n }: BrokenLink) {
  const [isWhole, setWhole] = useState(false);
  if (n === 0)
    return <span class="muted">{t('No page links here. It is a start address, or a sitemap lists it.')}</span>;
  return (
    <>
      {isWhole ? (
        <LinksIn id={id} />
      ) : (
        <>
          <p class="muted">{t('{n} page|{n} pages', { n })}</p>
          {foundOn.slice(0, HOLDERS_AT_FIRST).map((page) => (
            <PageLink key={page} url={page} />
          ))}
        </>
      )}
      {n > HOLDERS_AT_FIRST && (
        <button type="button" class="quiet" aria-expanded={isWhole} onClick={() => setWhole(!isWhole)}>
          {isWhole ? t('Show fewer') : t('Show all {n}', { n })}
        </button>
      )}
    </>
  );
}

export function BrokenView(place: Place) {
  const page = pageOf(place);
  const loaded = useFollowed<BrokenLinks>('broken-links', { limit: ROWS, offset: (page - 1) * ROWS });
  return (
    <div class="stack">
      <Heading
        title={t('Broken links')}
        about={t('Addresses that failed or are gone, and the pages that link to each, directly or through redirects.')}
      />
      <Await loaded={loaded}>
        {({ total, links }) =>
          total > 0 ? (
            <>
              <div class="card flush">
                <Table kind="broken" hasLinks heads={[t('{n} address|{n} addresses', { n: total }), t('Linked from')]}>
                  {links.map((link) => (
                    <tr key={link.url}>
                      <td>
                        <PageLink url={link.url} />
                        <small class="bad">{whyOf(link)}</small>
                      </td>
                      <td data-label={t('Linked from')}>
                        <Holders {...link} />
                      </td>
                    </tr>
                  ))}
                </Table>
              </div>
              <Pager page={page} pages={Math.ceil(total / ROWS)} isLoading={loaded.isLoading} />
            </>
          ) : (
            <Empty icon="check" title={t('No broken links')}>
              <p>{t('Links that lead out of the scope are not checked.')}</p>
            </Empty>
          )
        }
      </Await>
    </div>
  );
}
