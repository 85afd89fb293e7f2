import type { Hit } from '../../src/http/types.ts';
import { t } from '../language/index.ts';
import { readable } from '../lib/format.ts';
import { useLive } from '../lib/live.ts';
import { hrefOf } from '../lib/router.ts';
import { CanonicalUrl, Outside, pageHref } from '../parts/links.tsx';
import { Marks } from '../parts/marks.tsx';
import { MembersOnly } from '../parts/widgets.tsx';
import { cutAt } from './highlights.ts';

const highlighted = (text: string, spans: Hit['highlights']['title']) =>
  cutAt(text, spans).map((piece, at) => (at % 2 === 1 ? <mark key={at}>{piece}</mark> : piece));

interface Props {
  hit: Hit;
  /** Absent where the public searches. */
  onMark?(useful: boolean | null): Promise<void>;
}

export function HitItem({ hit, onMark }: Props) {
  const { url, title, section, snippet, highlights, type, date, restricted, mark } = hit;
  const crawl = useLive().crawls.length > 1 ? hit.crawl : undefined;
  const isPublic = !onMark;
  return (
    <li class="hit">
      <div class="hit-source">
        {crawl && <span class="tag">{crawl}</span>}
        {type !== 'html' && <span class="tag">{type.toUpperCase()}</span>}
        {restricted && <MembersOnly />}
        <CanonicalUrl url={url} />
        {date && <time>{date}</time>}
      </div>
      <h2>
        <Outside url={section?.url ?? url}>
          {title ? highlighted(title, highlights.title) : readable(url)}
          {section && <span class="hit-section"> › {section.heading}</span>}
        </Outside>
      </h2>
      {snippet && <p>{highlighted(snippet, highlights.snippet)}</p>}
      <div class="hit-actions">
        {!(isPublic && restricted) && (
          <a class="quiet" href={hrefOf('', { like: url })}>
            {t('Similar pages')}
          </a>
        )}
        {!isPublic && (
          <a class="quiet" href={pageHref(url, { name: crawl })}>
            {t('Details')}
          </a>
        )}
        {onMark && <Marks useful={mark && !mark.isForAll ? mark.useful : null} onMark={onMark} look="quiet" />}
        {mark?.isForAll && (
          <span class="tag">{t(mark.useful ? 'Useful in every search' : 'Not useful in any search')}</span>
        )}
      </div>
    </li>
  );
}
