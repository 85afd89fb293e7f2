// A crawl as the records of a web archive: each page as it was served and as its scripts left it, and all that it needs.

import { VERSION } from '../../base/package.ts';
import type { DiskMap } from '../../core/disk-map.ts';
import type { FormBody, HeaderMap } from '../../core/fetch.ts';
import type { PageRecord } from '../../core/record.ts';
import { isKept, type Resource } from '../../core/resource.ts';
import { edited, withoutPageSecrets } from '../../core/secrets/bodies.ts';
import { withoutFragment } from '../../core/url.ts';
import type { Body, Copy, ExportJob } from '../job.ts';
import { isWebPage } from '../kinds.ts';
import { type Payload, payloadOf, Spool } from './payload.ts';
import {
  digestOf,
  fieldLines,
  httpHead,
  newRecordId,
  requestHead,
  streamedRecord,
  type WarcFields,
  warcRecord,
} from './record.ts';

const FIELDS_TYPE = 'application/warc-fields';
const SAME_PAYLOAD = 'http://netpreserve.org/warc/1.1/revisit/identical-payload-digest';
const OWN_BYTES_NOT_KEPT =
  "Its revisit record has the original's payload. Its own was not kept, and may have differed.";

/** A request, and the head of its response. */
interface Exchange {
  url: string;
  date: string;
  status: number;
  headers: HeaderMap;
  contentType?: string | null;
  method?: string;
  post?: FormBody;
}

/** A record that holds a body, for others to refer to. */
interface Original {
  id: string;
  url: string;
  date: string;
  digest: string;
  length: number;
}

export interface Entry {
  /** They are to be read before the next entry is asked for. */
  bytes: Body;
  /** For a record that a player looks up. */
  capture?: Exchange & { digest: string; isRevisit?: boolean };
  /** For the first record of a stored page. */
  page?: { url: string; date: string; title: string };
}

export interface WarcOrder {
  fileName?: string;
  /** The redirects and the copies too, which links may lead through. */
  hasDetours?: boolean;
}

const isoTime = (ms: number) => new Date(ms).toISOString();

/** A member's page holds tokens for its scripts and its forms. */
function shareable(page: PageRecord, raw: Copy): Copy {
  const { body, rendered } = raw;
  if (!page.restricted || !isWebPage(page) || !(body instanceof Uint8Array)) return raw;
  return { ...raw, body: edited(body, withoutPageSecrets), rendered: rendered && withoutPageSecrets(rendered) };
}

const recordWith = (fields: WarcFields, start: Uint8Array, { content }: Payload): Body =>
  content instanceof Uint8Array ? warcRecord(fields, start, content) : streamedRecord(fields, start, content);

const originalOf = ({ url, date }: Exchange, { digest, length }: Payload): Original => ({
  id: newRecordId(),
  url,
  date,
  digest,
  length,
});

class Archive {
  readonly spool = new Spool();
  readonly #job: ExportJob;
  readonly #infoId = newRecordId();
  readonly #startedAt = new Date().toISOString();
  /** By URL and digest: the routes of an app share one. */
  readonly #served: DiskMap<Original>;
  /** By a stored page's URL, and by a resource's name in the store. */
  readonly #originals: DiskMap<Original>;
  /** The keys of resources, and the URLs of pages. */
  readonly #written: DiskMap<true>;

  constructor(job: ExportJob) {
    this.#job = job;
    this.#served = job.newDiskMap();
    this.#originals = job.newDiskMap();
    this.#written = job.newDiskMap();
  }

  warcinfo(fileName?: string): Entry {
    const about = fieldLines({
      software: `nephila/${VERSION}`,
      format: 'WARC File Format 1.1',
      conformsTo: 'https://iipc.github.io/warc-specifications/specifications/warc-format/warc-1.1/',
      description:
        'Exported from a crawl. Bodies are unpacked, requests are rebuilt, cookies are left out, and secrets are masked.',
    });
    const fields = { 'WARC-Type': 'warcinfo', 'WARC-Record-ID': this.#infoId, 'WARC-Date': this.#startedAt };
    return {
      bytes: warcRecord({ ...fields, 'WARC-Filename': fileName, 'Content-Type': FIELDS_TYPE }, Buffer.from(about)),
    };
  }

  #fields(type: string, url: string, date: string | null, contentType: string, id = newRecordId()): WarcFields {
    return {
      'WARC-Type': type,
      'WARC-Record-ID': id,
      'WARC-Warcinfo-ID': this.#infoId,
      'WARC-Date': date ?? this.#startedAt,
      'WARC-Target-URI': url,
      'Content-Type': contentType,
    };
  }

  #note(url: string, date: string | null, story: WarcFields): Entry {
    return { bytes: warcRecord(this.#fields('metadata', url, date, FIELDS_TYPE), Buffer.from(fieldLines(story))) };
  }

  #request({ url, date, method = 'GET', post }: Exchange, responseId: string): Entry {
    const fields = this.#fields('request', url, date, 'application/http; msgtype=request');
    const block = [requestHead(method, new URL(url), post), ...(post ? [post.body] : [])];
    return { bytes: warcRecord({ ...fields, 'WARC-Concurrent-To': responseId }, ...block) };
  }

  *#response(exchange: Exchange, body: Payload, { id, digest }: Original): Generator<Entry> {
    const { url, date, status, headers, contentType } = exchange;
    const payload = { 'WARC-Payload-Digest': digest, 'WARC-Identified-Payload-Type': contentType || undefined };
    if (!url.startsWith('http')) {
      const fields = this.#fields('resource', url, date, contentType ?? 'application/octet-stream', id);
      yield { bytes: recordWith({ ...fields, ...payload }, new Uint8Array(), body), capture: { ...exchange, digest } };
      return;
    }
    const fields = this.#fields('response', url, date, 'application/http; msgtype=response', id);
    const bytes = recordWith({ ...fields, ...payload }, httpHead(status, headers, body.length), body);
    yield { bytes, capture: { ...exchange, digest } };
    yield this.#request(exchange, id);
  }

  *#revisit(exchange: Exchange, original: Original): Generator<Entry> {
    const { url, date, status, headers } = exchange;
    const id = newRecordId();
    const fields = {
      ...this.#fields('revisit', url, date, 'application/http; msgtype=response', id),
      'WARC-Profile': SAME_PAYLOAD,
      'WARC-Truncated': 'length',
      'WARC-Payload-Digest': original.digest,
      'WARC-Refers-To': original.id,
      'WARC-Refers-To-Target-URI': original.url,
      'WARC-Refers-To-Date': original.date,
    };
    const bytes = warcRecord(fields, httpHead(status, headers, original.length));
    yield { bytes, capture: { ...exchange, digest: original.digest, isRevisit: true } };
    yield this.#request(exchange, id);
  }

  #exchangeOf({ url, fetchedAt, status, headers, contentType }: PageRecord): Exchange {
    return {
      url: withoutFragment(url),
      date: fetchedAt ?? this.#startedAt,
      status: status ?? 200,
      headers,
      contentType,
    };
  }

  async *#stored(page: PageRecord, raw: Copy): AsyncGenerator<Entry> {
    const { body: served, rendered, fetchedAt } = shareable(page, raw);
    const body = await this.spool.take(served);
    const latest = this.#exchangeOf(page);
    const { url } = latest;
    // A refresh that finds the page unchanged leaves the body of an earlier visit.
    const date = fetchedAt === undefined ? latest.date : isoTime(fetchedAt);
    const own = originalOf({ ...latest, date }, body);
    const key = `${url} ${own.digest}`;
    const entries = this.#served.add(key, own) ? [...this.#response({ ...latest, date }, body, own)] : [];
    if (entries.length > 0 && date < latest.date && url.startsWith('http')) entries.push(...this.#revisit(latest, own));
    const original = this.#served.get(key) as Original;
    this.#originals.set(page.url, original);
    this.#written.add(url, true);
    if (rendered !== undefined) {
      const bytes = Buffer.from(rendered);
      const fields = this.#fields('conversion', page.url, date, 'text/html; charset=utf-8');
      const links = { 'WARC-Refers-To': original.id, 'WARC-Payload-Digest': digestOf(bytes) };
      entries.push({ bytes: warcRecord({ ...fields, ...links }, bytes) });
    }
    if (entries[0]) entries[0].page = { url: page.url, date, title: page.title };
    yield* entries;
  }

  async *#resource(resource: Resource): AsyncGenerator<Entry> {
    const { key, url, fetchedAt } = resource;
    if (resource.destination === 'document' || !URL.canParse(url) || !this.#written.add(key, true)) return;
    const date = isoTime(fetchedAt);
    if (!isKept(resource)) {
      if (this.#job.all)
        yield this.#note(url, date, { outcome: 'missing', reason: resource.reason, detail: resource.detail });
      return;
    }
    const exchange = { ...resource, date };
    const name = `${resource.destination} ${resource.digest}`;
    const earlier = this.#originals.get(name);
    if (earlier) return yield* this.#revisit(exchange, earlier);
    const served = await this.#job.source.streamOf(resource);
    if (!served) return;
    const body = await this.spool.take(served);
    const original = originalOf(exchange, body);
    // A player would follow a redirect in place of reading its body.
    if (body.length > 0 && resource.status === 200 && resource.method === 'GET') this.#originals.set(name, original);
    yield* this.#response(exchange, body, original);
  }

  /** With `--archive`, a duplicate has its own body and resources. */
  async *#duplicate(page: PageRecord, original: Original): AsyncGenerator<Entry> {
    const { source } = this.#job;
    const exchange = this.#exchangeOf(page);
    const resources = (await source.resourcesOf(page)) ?? [];
    const document = resources.filter(isKept).find(({ destination }) => destination === 'document');
    const served = document && (await source.bodyOf(document));
    if (!served) {
      // The standard has no profile for a page that only reads the same, and readers are to pass over any other.
      yield* this.#revisit(exchange, original);
      const story = { outcome: 'duplicate', duplicateOf: original.url, detail: OWN_BYTES_NOT_KEPT };
      return yield this.#note(exchange.url, exchange.date, story);
    }
    const body = await this.spool.take(shareable(page, { body: served }).body);
    const own = originalOf(exchange, body);
    yield* own.digest === original.digest ? this.#revisit(exchange, original) : this.#response(exchange, body, own);
    for (const resource of resources) yield* this.#resource(resource);
  }

  /** Says whether the page had anything to write. */
  async *page(page: PageRecord): AsyncGenerator<Entry, boolean> {
    const { url, outcome, status, headers } = page;
    const { source, remark } = this.#job;
    const raw = outcome === 'stored' ? await source.copyOf(page) : undefined;
    const original = page.duplicateOf === null ? undefined : this.#originals.get(page.duplicateOf);
    const isHttp = url.startsWith('http') && status !== null;
    const exchange = this.#exchangeOf(page);
    if (raw) {
      yield* this.#stored(page, raw);
      const resources = isWebPage(page) ? await source.resourcesOf(page) : [];
      if (!resources) remark('not-archived');
      for (const resource of resources ?? []) yield* this.#resource(resource);
    } else if (isHttp && outcome === 'redirect' && headers.location) {
      // A redirect says all that it has to say in its head.
      const body = payloadOf(new Uint8Array());
      const own = originalOf(exchange, body);
      if (this.#served.add(`${own.url} ${own.digest}`, own))
        yield* this.#response({ ...exchange, contentType: null }, body, own);
    } else if (isHttp && original && this.#written.add(exchange.url, true)) {
      yield* this.#duplicate(page, original);
    } else {
      const { reason, detail, redirectTo, duplicateOf, parent, fetchedAt } = page;
      if (this.#job.all)
        yield this.#note(url, fetchedAt, { outcome, reason, detail, status, redirectTo, duplicateOf, via: parent });
      return this.#job.all === true;
    }
    return true;
  }
}

export async function* warcEntries(job: ExportJob, { fileName, hasDetours }: WarcOrder): AsyncGenerator<Entry> {
  const archive = new Archive(job);
  const copies = job.newDiskMap<PageRecord>();
  yield archive.warcinfo(fileName);
  try {
    for await (const page of job.source.records(job.all || hasDetours, job.since)) {
      // A copy refers to its original, which may have been found after it.
      if (page.outcome === 'duplicate') copies.add(String(page.id), { ...page, links: [] });
      else if (yield* archive.page(page)) job.wrote(page);
    }
    for (const page of copies.values()) if (yield* archive.page(page)) job.wrote(page);
  } finally {
    await archive.spool.close();
  }
}
