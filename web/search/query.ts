// Filters and the advanced form only write queries, so that what they do can be seen, edited and shared.

/** The query's parts at its top level. A phrase or a group in brackets is one, with any prefix. */
export function partsOf(query: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [piece] of query.replace(/[“”「」]/g, '"').matchAll(/"[^"]*"|\s+|[^\s"()]+|./g)) {
    depth = Math.max(depth + Number(piece === '(') - Number(piece === ')'), 0);
    if (depth === 0 && !piece.trim()) parts.push('');
    else parts[parts.length - 1] += piece;
  }
  return parts.filter(Boolean);
}

/** AND binds tighter than OR. */
export const grouped = (query: string): string => (partsOf(query).includes('OR') ? `(${query})` : query);

export const filtersIn = (query: string): string[] =>
  partsOf(query).filter((part) => /^[-(]?(site|url|type|kind|lang|author|topic|date|length):./i.test(part));

export const hasFilter = (query: string, filter: string): boolean => partsOf(query).includes(filter);

export function toggleFilter(query: string, filter: string): string {
  if (!hasFilter(query, filter)) return `${grouped(query)} ${filter}`.trim();
  return partsOf(query)
    .filter((part) => part !== filter)
    .join(' ');
}
