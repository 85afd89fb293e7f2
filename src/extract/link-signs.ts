// What a link's markup shows of its being a tool, such as `Delete`, and no way to a page.
import { detached } from '../base/cache.ts';
import type { LinkSigns } from '../core/safety/risk.ts';
import { attribute, classOf, type Element, isElement, type Parent } from './tree.ts';

const MAX_NAMES_LENGTH = 200;
const METHOD_ATTRIBUTE = /^(?:data-)?(?:(?:turbo-|ajax-|up-)?method|(?:hx-)?(post|put|patch|delete))$/;
const ASKS = /confirm|are ?you ?sure|\bays\b/i;
/** Such as `btn-delete`, but not `remove-underline`. */
const TELLING_CLASS =
  /(?:^|\s)(?:(?:btn|js|icon|link)[-_]?)?(?:del|delete|remove|destroy|trash)(?:[-_]?(?:btn|link|item))?(?=\s|$)/i;
/** A photograph's name says nothing of its link. */
const ICON_FILE = /(?<=^|\/)[\w-]{1,12}(?=\.(?:gif|png|svg)$)/;
const TOOLS = /(?:^|[\s_-])(?:row-?actions|actions?|tools|toolbar|operations?|controls|manage)(?:$|\s)/i;

function holdsTools(parent: Parent | null): boolean {
  if (parent === null || !isElement(parent)) return false;
  parent.tag.isToolbar ??= parent.tag.role === 'toolbar' || TOOLS.test(classOf(parent));
  return parent.tag.isToolbar;
}

/** A link with no words is known by its own classes and its icon's. */
function namesOfWordless(link: Element): string | undefined {
  const icons = link.childNodes.filter(isElement).flatMap((icon) => [icon, ...icon.childNodes.filter(isElement)]);
  const names = icons.map(
    (icon) => attribute(icon, 'class') ?? attribute(icon, 'href') ?? ICON_FILE.exec(attribute(icon, 'src') ?? '')?.[0],
  );
  return [classOf(link), attribute(link, 'title'), ...names].join(' ').trim() || undefined;
}

interface TagSigns {
  signs: LinkSigns | undefined;
  /** Those of its classes that tell of a command. */
  names: string | undefined;
}

function signsOfTag(link: Element): TagSigns {
  let signs: LinkSigns | undefined;
  const note = (more: LinkSigns) => {
    signs = { ...signs, ...more };
  };
  for (const { name, value } of link.attrs) {
    if (name === 'href') continue;
    const written = METHOD_ATTRIBUTE.exec(name);
    // Blogs keep a post's number in `data-post`.
    const method = written && !/^\d*$/.test(value) && (written[1] ?? value).toUpperCase();
    if (method && /^(?:POST|PUT|PATCH|DELETE)$/.test(method)) note({ method });
    else if (name === 'onclick' && value.includes('.submit()')) note({ method: 'POST' });
    else if (name.includes('confirm') || (/^(?:on\w+|class|data-(?:bs-)?toggle)$/.test(name) && ASKS.test(value)))
      note({ confirms: true });
    else if (name === 'rel' && /nofollow/i.test(value)) note({ isNofollow: true });
    else if ((name === 'role' && value === 'button') || (name === 'class' && value.includes('btn-danger')))
      note({ isButton: true });
  }
  const names = TELLING_CLASS.exec(classOf(link))?.[0].trim();
  return { signs, names: names && detached(names) };
}

/** Gives nothing for a plain link. */
export function signsOf(link: Element, text: string): LinkSigns | undefined {
  link.tag.signs ??= signsOfTag(link);
  const own = link.tag.signs as TagSigns;
  const parent = link.parentNode;
  const isAmongTools = holdsTools(parent) || (parent && isElement(parent) && holdsTools(parent.parentNode));
  const names = /[a-z]/.test(text) || /\p{L}/u.test(text) ? own.names : namesOfWordless(link);
  if (!isAmongTools && !names) return own.signs;
  return {
    ...own.signs,
    ...(isAmongTools && { isAmongTools }),
    ...(names && { names: names.slice(0, MAX_NAMES_LENGTH) }),
  };
}
