// The whole tree, a branch at a time, for a site of any size and for the keyboard.
import { useState } from 'preact/hooks';
import type { Listing, ListingPage } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { number } from '../lib/format.ts';
import { useCrawlPath } from '../lib/live.ts';
import { useLoad } from '../lib/loading.ts';
import { distinctNames } from '../lib/names.ts';
import { Icon } from '../parts/icon.tsx';
import { pageHref } from '../parts/links.tsx';
import { Await } from '../parts/states.tsx';
import { colourOf } from './colours.tsx';

const AT_A_TIME = 100;

interface Look {
  by?: string;
  skipped: boolean;
}

interface ItemProps {
  node: Listing;
  name: string;
  above: Listing[];
  isFirst: boolean;
  look: Look;
}

function Item({ node, name, above, isFirst, look }: ItemProps) {
  const [isOpen, setOpen] = useState(isFirst);
  const children = node.children - (look.skipped ? 0 : node.skippedChildren);
  const { tone, label } = colourOf(node, look.by);
  return (
    <li>
      <div class="twig">
        {children > 0 ? (
          <button
            type="button"
            class="quiet"
            aria-expanded={isOpen}
            aria-label={t('Found on {page}', { page: name })}
            onClick={() => setOpen(!isOpen)}
          >
            <Icon name="next" />
          </button>
        ) : (
          <i />
        )}
        <a class={`dotted tone-${tone}`} href={pageHref(node.url)}>
          <span>{name}</span>
        </a>
        {children > 0 && <span class="tag">{number(children)}</span>}
        <small>{label}</small>
      </div>
      {isOpen && children > 0 && <Branch above={[...above, node]} look={look} />}
    </li>
  );
}

/** The URLs that were first found on the last page `above`. */
export function Branch({ above, offset = 0, look }: { above: Listing[]; offset?: number; look: Look }) {
  const parent = above.at(-1)?.id ?? 0;
  const [hasMore, setMore] = useState(false);
  const loaded = useLoad<ListingPage>(
    useCrawlPath()('pages', { parent, offset, limit: AT_A_TIME, except: !look.skipped && 'skipped' }),
  );
  const nameOf = distinctNames([...above, ...(loaded.data?.rows ?? [])]);
  return (
    <Await loaded={loaded}>
      {({ total, rows }) => (
        <>
          <ul class="branch">
            {rows.map((node) => (
              <Item
                key={node.id}
                node={node}
                name={nameOf(node)}
                above={above}
                isFirst={parent === 0 && node === rows[0] && offset === 0}
                look={look}
              />
            ))}
            {!hasMore && total > offset + AT_A_TIME && (
              <li class="twig">
                <i />
                <button type="button" class="quiet" onClick={() => setMore(true)}>
                  {t('Show more')} ({number(total - offset - AT_A_TIME)})
                </button>
              </li>
            )}
          </ul>
          {hasMore && <Branch above={above} offset={offset + AT_A_TIME} look={look} />}
        </>
      )}
    </Await>
  );
}
