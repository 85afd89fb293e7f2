// What a URL alone shows of what a request for it would do.
import { unescape as percentDecode } from 'node:querystring';
import { kindOfPath } from '../resource-type.ts';
import { isRoute as isHashRoute } from '../url.ts';
import {
  choosesView,
  forceOfParameters,
  isOperation,
  isRoute,
  parametersOf,
  tokenIn,
  type UrlParameter,
} from './parameters.ts';
import {
  Force,
  isObject,
  MANUALS,
  namesBasket,
  namesPage,
  namesSettings,
  type Phrase,
  readPhrase,
  SECTIONS,
  splitWords,
} from './words.ts';

/** A verb that stands as a path segment. */
export interface PathVerb extends Phrase {
  /** It follows the id of what it is done to, as in `/posts/7/archive`. */
  followsId: boolean;
  /** It comes straight after a folder such as `/wiki`, and nothing follows it, not even a query. */
  isHeadword: boolean;
  /** It is written as titles are in URLs: `delete-a-row`. */
  isSlug: boolean;
  /** Another segment follows it, as in `/follow/susan`. */
  hasArgument: boolean;
}

export interface UrlSigns {
  parameters: UrlParameter[];
  /** The path's segments without extensions, and then those that a parameter such as `route` holds. */
  segments: string[];
  /** The strongest verb that the query names as what is to be done. */
  operation: Force;
  verb: PathVerb | undefined;
  /** It says which thing is meant, by an id in its path or its query. */
  hasObject: boolean;
  /** It ends as `/issues/60` or `/product.php?id=60` does, which leaves no room for a command. */
  isMemberOfList: boolean;
  /** A word follows its id, as in `/orders/7/paid`. */
  hasTail: boolean;
  /** It lies in a manual or a blog, or under a date. */
  isAmongArticles: boolean;
  /** It lies in a manual, which unlike a blog or a wiki has no tools below its pages. */
  isInManual: boolean;
  /** It names a file, and nothing in it could be an argument. */
  isStatic: boolean;
  /** It ends as a program's name does. */
  isScript: boolean;
}

const MAX_SEGMENTS = 40;
const ID = /^(?:\d+|[\da-f]{8,}|[\da-f-]{36}|[a-z]{1,6}-\d+|(?=.*\d)\w{16,})$/i;
const YEAR = /^(?:19|20)\d\d$/;
const ID_NAME = /(?:^|[_-])(?:[a-z]?ids?|uuid|email|sku|item|product|key|u|e)(?:\[\d*])?$|[a-z]I[dD]$|[a-z]{3}id$/;

/** Of a page, a program or a format. With another ending, a segment names a file: `delete.c`. */
const EXTENSION = /\.(?:s?html?|php\d?|aspx?|ashx|jsp|do|action|cgi|pl|cfm|json|js|xml|md|txt)$|;.*/i;

/** An e-mail address and a signed token name someone too. */
const isId = (segment: string) =>
  (ID.test(segment) && /\d/.test(segment) && !YEAR.test(segment)) || /\w@\w|^eyJ|^\d+:\d+$/i.test(segment);

const namesObject = ([name, value]: UrlParameter) =>
  value !== '' && !tokenIn([name, value]) && (ID_NAME.test(name) || (!choosesView(name) && isId(value)));

/** As `git-doc` and `man-pages` do. */
const namesManual = (folder: string) => /(?:^|[-_])(?:docs?|man|manual)(?:$|[-_\d])/.test(folder);

const holdsArticles = (folder: string) => MANUALS.has(folder) || SECTIONS.has(folder);

/** A short number is a month under a year, and a version in a manual, unless it follows a word such as `pages`. */
function idsIn(folders: string[]): boolean[] {
  return folders.map((segment, at) => {
    if (!isId(segment) || (folders[at - 1] === 'page' && at === folders.length - 1)) return false;
    if (segment.length > 2 || isObject(folders[at - 1] ?? '')) return true;
    return !folders.slice(0, at).some((folder) => YEAR.test(folder) || MANUALS.has(folder) || folder === 'api');
  });
}

function verbIn(segments: string[], ids: boolean[], hasQuery: boolean): PathVerb | undefined {
  let best: PathVerb | undefined;
  for (const [at, segment] of segments.entries()) {
    const before = segments[at - 1]?.toLowerCase() ?? '';
    if (/\.\w{1,5}$/.test(segment)) continue;
    const phrase = readPhrase(segment);
    // `/cart/add` is a command, as `add-to-cart` is.
    const force = phrase.force >= Force.verb && phrase.isBare && namesBasket(before) ? Force.command : phrase.force;
    const isNoun = force === Force.nounOrVerb && (namesPage(segment) || (ids[at - 1] && at < segments.length - 1));
    if (isNoun || force < (best?.force ?? Force.nounOrVerb)) continue;
    const isHeadword = holdsArticles(before) && segments[at - 2] !== 'wiki' && at === segments.length - 1 && !hasQuery;
    const isSlug = !hasQuery && /[^\d][-+ ]\D|[^ -~]{3}/.test(segment);
    best = {
      force,
      isBare: phrase.isBare,
      followsId: ids[at - 1] === true || before === 'action',
      isHeadword,
      isSlug,
      hasArgument: /^\D/.test(segments[at + 1] ?? ''),
    };
  }
  return best;
}

const namesKind = (name = '') => /^\p{L}{3,}s$/u.test(name) || isObject(name) || namesPage(name);

const isLookup = (name: string | undefined, [first, ...others]: UrlParameter[]) =>
  first !== undefined && others.length === 0 && namesObject(first) && name !== 'index' && namesKind(name);

const segmentsOf = (path: string) =>
  path.split('/').map((segment) => (segment.includes('%') ? percentDecode(segment) : segment).replace(EXTENSION, ''));

const isFilePath = (pathname: string) => kindOfPath(pathname) !== undefined || /\.(?:json|js)$/.test(pathname);

/** For a URL without a query, the same as its `isStatic`. Most such are known without a look for verbs. */
export function isStaticFile(url: URL): boolean {
  const { pathname, hash } = url;
  const isSure =
    hash === '' && isFilePath(pathname) && !segmentsOf(pathname).some((segment) => isId(segment.toLowerCase()));
  return isSure || signsOfUrl(url).isStatic;
}

function read({ pathname, search, hash }: URL): UrlSigns {
  const [route = '', routeQuery = ''] = isHashRoute(hash) ? hash.slice(2).split('?') : [];
  const parameters = parametersOf(`${search.slice(1)}&${routeQuery}`);
  // `q` is a route only with a slash, and otherwise what someone searched for.
  const routes = parameters.filter(([name, value]) => isRoute(name) && (name !== 'q' || value.includes('/')));
  const segments = [...segmentsOf(`${pathname}/${route}`), ...routes.flatMap(([, value]) => value.split(/[/.]/))]
    .filter(Boolean)
    .slice(-MAX_SEGMENTS);
  const folders = segments.map((segment) => segment.toLowerCase());
  const isAmongArticles = folders.some(
    (folder, at) => at < folders.length - 1 && (namesManual(folder) || holdsArticles(folder) || YEAR.test(folder)),
  );
  const ids = idsIn(folders);
  const hasId = ids.includes(true);
  const hasObject = hasId || parameters.some(namesObject);
  const takesArguments = parameters.some((each) => namesObject(each) || isOperation(each[0])) || routes.length > 0;
  const verb = verbIn(segments, ids, takesArguments);
  return {
    parameters,
    segments,
    operation: forceOfParameters(parameters),
    verb,
    hasObject,
    isMemberOfList:
      !verb &&
      (takesArguments ? isLookup(folders.at(-1), parameters) : ids.at(-1) === true && namesKind(folders.at(-2))),
    hasTail: hasId && ids.at(-1) === false,
    isAmongArticles,
    isInManual: folders
      .slice(0, -1)
      .some((folder) => folder !== 'wiki' && (namesManual(folder) || MANUALS.has(folder))),
    isStatic:
      isFilePath(pathname) &&
      route === '' &&
      !takesArguments &&
      (!hasId || folders.some((folder) => MANUALS.has(folder))),
    isScript: /\.(?:php\d?|aspx?|ashx|jsp|do|action|cgi|pl|cfm)$/i.test(pathname),
  };
}

/** Of these, all is there to be changed. */
export function isEditorOrSettings(url: URL): boolean {
  const { segments, parameters, verb, operation, isInManual } = signsOfUrl(url);
  const names = [...segments, ...parameters.flatMap(([name, value]) => (isOperation(name) ? value : []))];
  const isAboutThem = verb?.isHeadword || isInManual;
  const isEditor = operation >= Force.verb || (verb?.isBare && verb.force === Force.command);
  return !isAboutThem && (isEditor || names.some((name) => splitWords(name).length <= 3 && namesSettings(name)));
}

/** A site's pages share most of their links, and those share one `URL`. */
const known = new WeakMap<URL, UrlSigns>();

export function signsOfUrl(url: URL): UrlSigns {
  const signs = known.get(url) ?? read(url);
  known.set(url, signs);
  return signs;
}
