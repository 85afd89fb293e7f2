// Parameters by which an app only remembers how it is viewed, such as its background or its zoom.

/** What one action wrote into the URL: for each parameter its name, its value, and the page's own value if it has one. */
export type ViewSetting = { name: string; value: string; usual?: string }[];

/** The URL before its query, the query, and the rest. The query is that of the hash route, if this has one. */
function split(url: string): [start: string, query: string, end: string] {
  const [, start = url, query = '', end = ''] =
    /^([^#]*#[^?]*)\?([^#]*)(.*)/s.exec(url) ?? /^([^?#]*)(?:\?([^#]*))?(.*)/s.exec(url) ?? [];
  return [start, query, end];
}

/** Whether two URLs differ in no more than their query and a place in the page. */
export const haveOnePath = (url: string, other: string): boolean => split(url)[0] === split(other)[0];

const parametersOf = (url: string) => new URLSearchParams(split(url)[1]);

/** The parameters that `url` has added to those of `page`, or has changed. */
export function changesTo(page: string, url: string): ViewSetting {
  const own = parametersOf(page);
  return [...parametersOf(url)]
    .filter(([name, value]) => !own.getAll(name).includes(value))
    .map(([name, value]) => ({ name, value, usual: own.get(name) ?? undefined }));
}

/** Undoes each of the settings that a URL has in full. Its other parameters keep their spelling. */
export function withoutSettings(url: string, settings: ViewSetting[]): string {
  if (settings.length === 0 || !url.includes('?')) return url;
  const [start, query, end] = split(url);
  const given = new URLSearchParams(query);
  const undone = settings.filter((each) => each.every(({ name, value }) => given.getAll(name).includes(value))).flat();
  if (undone.length === 0) return url;
  const rest = query.split('&').flatMap((pair) => {
    const parsed = new URLSearchParams(pair);
    const change = undone.find(({ name, value }) => parsed.get(name) === value);
    if (!change) return pair;
    return change.usual === undefined ? [] : String(new URLSearchParams([[change.name, change.usual]]));
  });
  return start + (rest.length > 0 ? `?${rest.join('&')}` : '') + end;
}
