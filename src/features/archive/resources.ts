// Fetches each resource once for all the pages that need it, and puts its body into the store.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { fileType } from '../../base/encoding/index.ts';
import { decodeCss } from '../../core/css.ts';
import type { FetchResponse } from '../../core/fetch.ts';
import { isKept, type KeptResource, type Loaded, type Resource } from '../../core/resource.ts';
import { revalidated, validatorsOf } from '../../fetch/index.ts';
import type { Loss, PageAssets } from '../../fetch/page/assets.ts';
import { isRedirect } from '../../fetch/redirect.ts';
import type { CrawlJob } from '../../pipeline/feature.ts';
import { packLater, unpack } from '../../store/packing.ts';
import { resourceByKey } from '../../store/sql/resources.ts';
import { type Reference, referencesInCss, referenceTo } from './references.ts';
import { type ResourceRedactor, redactorFor } from './secrets.ts';

const REMEMBERED = 20_000;

export interface Page {
  url: string;
  restricted: boolean;
  /** Absent if its scripts have not run again. */
  loaded?: Loaded[];
}

export interface Found {
  resource: Resource;
  /** Where it redirects to, or what a style sheet names. */
  next: Reference[];
}

type Request = Omit<Loaded, 'response'>;

interface Shared {
  job: CrawlJob;
  found: LRUCache<string, Promise<Found>>;
}

function referencesIn({ url, destination, status, headers }: KeptResource, body: Uint8Array): Reference[] {
  if (isRedirect(status, headers)) return referenceTo(headers.location, url, destination);
  return destination === 'style' ? referencesInCss(decodeCss(body, headers['content-type']), url) : [];
}

function lossIn({ url, destination }: Request, { status, headers, body }: FetchResponse): Loss | undefined {
  const failed = (detail: string): Loss => ({ reason: 'request-failed', detail });
  if (isRedirect(status, headers)) return undefined;
  if (status >= 300) return failed(`${url.host} answered with status ${status}.`);
  // It is a wall, or an app's shell, which its server gives for any path. Old servers label their code as HTML too.
  const isPage =
    destination !== 'data' && /^\s*<(!doctype html|html)/i.test(Buffer.from(body.subarray(0, 200)).toString());
  return isPage ? failed('A web page came in its place.') : undefined;
}

/** The resources as one page may have them. */
export class PageResources {
  readonly #shared: Shared;
  readonly #page: Page;
  /** What was fetched before this time is asked about again. */
  readonly #since: number;
  readonly #redactor: ResourceRedactor;
  readonly #assets: { own: PageAssets; anonymous?: PageAssets };

  constructor(shared: Shared, page: Page, since: number) {
    const { fetcher, control } = shared.job;
    this.#shared = shared;
    this.#page = page;
    this.#since = since;
    this.#redactor = redactorFor(new URL(page.url), page.restricted, shared.job);
    this.#assets = { own: fetcher.openAssets(new URL(page.url), control.abandoning) };
  }

  wants(url: URL): boolean {
    return this.#assets.own.wants(url);
  }

  /** A public page gets nothing that only a login may see. */
  #assetsFor(url: URL): PageAssets {
    const { access, fetcher, control } = this.#shared.job;
    if (this.#page.restricted || !access.isLoggedIn(url)) return this.#assets.own;
    this.#assets.anonymous ??= fetcher.anonymous().openAssets(new URL(this.#page.url), control.abandoning);
    return this.#assets.anonymous;
  }

  /** Members' pages and public ones share no resource. `variant` tells apart the answers to one request. */
  #describe({ url: given, destination, method, post: sent }: Request, variant = '') {
    const url = this.#redactor.url(given.href);
    const post = sent && { type: sent.type, body: this.#redactor.post(sent.body) };
    const terms = [this.#page.restricted, destination, method, url, post && hash('sha256', post.body), variant];
    const key = hash('sha256', terms.join(' '), 'base64url').slice(0, 22);
    return { key, url, destination, method, post, fetchedAt: Date.now() };
  }

  #missing(request: Request, { reason, detail }: Loss): Found {
    return { resource: { ...this.#describe(request, 'missing'), reason, detail }, next: [] };
  }

  beyondLimit(reference: Reference, limit: number): Found {
    const detail = `The page needs over ${limit} resources.`;
    return this.#missing({ ...reference, method: 'GET' }, { reason: 'limit', detail });
  }

  async #keep(request: Request, response: FetchResponse): Promise<Found> {
    const { destination, url } = request;
    const loss = lossIn(request, response);
    if (loss) return this.#missing(request, loss);
    const { status, headers } = response;
    const body = destination === 'media' ? response.body : this.#redactor.body(response.body, destination);
    const [digest = ''] = await this.#shared.job.store.bodies.put([await packLater(body)]);
    const contentType = destination === 'style' ? 'text/css' : fileType(body, headers['content-type']);
    // Data may be another for each page that asks for it.
    const described = this.#describe(request, destination === 'data' ? digest : '');
    const resource = { ...described, status, headers: this.#redactor.headers(headers), contentType, digest };
    return { resource, next: referencesIn({ ...resource, headers, url: url.href }, response.body) };
  }

  async #asStored(resource: KeptResource): Promise<Found> {
    const packed = resource.destination === 'style' && (await this.#shared.job.store.bodies.get(resource.digest));
    return { resource, next: referencesIn(resource, packed ? unpack(packed) : new Uint8Array()) };
  }

  async #fetch(request: Request, key: string): Promise<Found> {
    const { url, destination } = request;
    const known = await resourceByKey(this.#shared.job.store.db, key);
    const stored = known && isKept(known) ? known : undefined;
    if (stored && stored.fetchedAt >= this.#since) return this.#asStored(stored);
    const answer = await this.#assetsFor(url).load(url, destination, stored && validatorsOf(stored.headers));
    if (stored && 'status' in answer && answer.status === 304) {
      const headers = revalidated(stored.headers, this.#redactor.headers(answer.headers));
      return this.#asStored({ ...stored, headers, fetchedAt: Date.now() });
    }
    const found = 'status' in answer ? await this.#keep(request, answer) : this.#missing(request, answer);
    // A page that still names it is better off with the old one than with none.
    return stored && !isKept(found.resource) ? this.#asStored(stored) : found;
  }

  /** `loaded` is the same resource, if the page's scripts have fetched it. */
  async find({ url, destination }: Reference, loaded?: Loaded): Promise<Found> {
    const request = { url, destination, method: 'GET' };
    const refusal = this.#assets.own.refusalOf(url);
    if (refusal) return this.#missing(request, refusal);
    const { found } = this.#shared;
    const { key } = this.#describe(request);
    const name = `${this.#since} ${key}`;
    const response = loaded && !lossIn(request, loaded.response) ? loaded.response : undefined;
    const earlier = found.get(name);
    if (earlier) {
      const result = await earlier;
      // One page's limit says nothing of the next.
      if (isKept(result.resource) || (!response && result.resource.reason !== 'limit')) return result;
    }
    const finding = response ? this.#keep(request, response) : this.#fetch(request, key);
    found.set(name, finding);
    return finding;
  }

  /** The page as it was served. A stored page has the same body, so only that of a duplicate takes up room. */
  async keepDocument(packed: Uint8Array): Promise<Resource> {
    const [digest = ''] = await this.#shared.job.store.bodies.put([packed]);
    const described = this.#describe({ url: new URL(this.#page.url), destination: 'document', method: 'GET' });
    return { ...described, status: 200, headers: {}, contentType: 'text/html', digest };
  }

  readonly keepData = async (loaded: Loaded): Promise<Resource> => (await this.#keep(loaded, loaded.response)).resource;
}

/** For one run of a crawl. */
export class Resources {
  readonly #shared: Shared;
  readonly #startedAt = Date.now();

  constructor(job: CrawlJob) {
    this.#shared = { job, found: new LRUCache({ max: REMEMBERED }) };
  }

  openFor(page: Page, isRevisit: boolean): PageResources {
    const isRefresh = isRevisit || this.#shared.job.plan.request.recrawl !== undefined;
    return new PageResources(this.#shared, page, isRefresh ? this.#startedAt : 0);
  }
}
