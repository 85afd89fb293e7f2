import type { SearchResult } from '../../src/http/types.ts';

const HITS = 6;

/** The last word may be unfinished, so if it finds nothing as it is, its commonest completion is searched for. */
export async function find(server: URL, typed: string, name: string | undefined, signal: AbortSignal) {
  async function ask<Answer>(route: string, q: string): Promise<Answer & { q: string }> {
    const query = new URLSearchParams({ q, limit: String(HITS), ...(name && { name }) });
    const response = await fetch(new URL(`api/${route}?${query}`, server), { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return { ...(await response.json()), q };
  }
  const found = await ask<SearchResult>('search', typed.trim());
  if (!found.isCorrected && found.hits.some(({ hasAllWords }) => hasAllWords)) return found;
  const [completion] = (await ask<{ completions: string[] }>('complete', typed)).completions;
  return completion ? ask<SearchResult>('search', completion) : found;
}
