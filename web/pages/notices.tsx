import type { PageDetails, Warning } from '../../src/http/types.ts';
import { warningName } from '../language/codes.ts';
import { t } from '../language/index.ts';
import { whyOf } from '../language/reasons.ts';
import { readable } from '../lib/format.ts';
import { hrefOf } from '../lib/router.ts';
import { pageHref } from '../parts/links.tsx';
import { Original } from '../parts/states.tsx';

/** The option that would let a URL in, by its reason. */
const REMEDIES: Record<string, string> = {
  scope: 'scope',
  excluded: 'exclude',
  'not-included': 'include',
  'not-kept': 'keep',
  removed: 'keepOut',
  'not-followed': 'follow',
  type: 'types',
  depth: 'depth',
  'host-limit': 'maxPagesPerHost',
  'too-large': 'maxSize',
  'off-topic': 'minRelevance',
};

/** Fonts, style sheets and pictures, also from the services that give them no extension. */
const DECORATION = /^\w+:\/\/fonts?\.|^[^?]*(\/css2?|\.(woff2?|[ot]tf|eot|css|png|jpe?g|gif|webp|avif|svg|ico))(\?|$)/i;

const isHarmless = ({ code, url = '' }: Warning) => code.startsWith('request-') && DECORATION.test(url);

const Warnings = ({ warnings, title, look }: { warnings: Warning[]; title: string; look: string }) =>
  warnings.length > 0 ? (
    <details class={`notice warnings ${look}`}>
      <summary>{title}</summary>
      <ul>
        {warnings.map(({ code, detail, url }, at) => (
          <li key={at}>
            <b>{warningName(code)}</b> {url && <code>{url}</code>}
            <Original text={detail} />
          </li>
        ))}
      </ul>
    </details>
  ) : null;

export function Notices({ record, patterns }: PageDetails) {
  const { reason, status, detail, redirectTo, duplicateOf, warnings } = record;
  const other = redirectTo ?? duplicateOf;
  const option = status === 401 ? 'auth' : REMEDIES[reason ?? ''];
  const [harmless, grave] = [warnings.filter(isHarmless), warnings.filter((warning) => !isHarmless(warning))];
  return (
    <>
      {(reason || detail) && (
        <div class="notice">
          <div>
            {whyOf({ reason, status, patterns })} {other && <a href={pageHref(other)}>{readable(other)}</a>}
            {!other && patterns.length === 0 && <Original text={detail} />}
          </div>
          {option && (
            <a class="button" href={hrefOf('crawl', { option })}>
              {t('Change the option')}
            </a>
          )}
        </div>
      )}
      <Warnings
        warnings={grave}
        look="grave"
        title={t('{n} warning: the page may be incomplete|{n} warnings: the page may be incomplete', {
          n: grave.length,
        })}
      />
      <Warnings
        warnings={harmless}
        look="muted"
        title={t(
          '{n} font, style sheet or picture was not loaded|{n} fonts, style sheets or pictures were not loaded',
          { n: harmless.length },
        )}
      />
    </>
  );
}
