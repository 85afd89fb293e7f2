// Makes a page's realm, and the functions through which it reaches out.
import process from 'node:process';
import { types } from 'node:util';
import { type Connect, type Host, LIBRARIES, type Realm, withAllCalls } from '../../../realm/host.ts';
import { MAX_MESSAGE_BYTES } from '../limits.ts';
import { runBundle } from './bundles.ts';
import { asBytes, asNumber, asString, isOwn, isOwnError, lookUp } from './crossing.ts';
import { type DocumentParser, openParser, parseFragment } from './html-parser.ts';
import { createModules } from './modules.ts';
import { type Delivery, send, waitFor } from './pipe.ts';
import { compileScript, createScope, setImporter } from './scripts.ts';
import { byteServices, services } from './services.ts';
import { inlineSource, type ScriptSource } from './sources.ts';
import { undetectableIn } from './undetectable.ts';
import { parseXml } from './xml-parser.ts';

export interface Bridge {
  realm: Realm;
  /** Around each of the page's turns. */
  enter(): void;
  leave(): void;
  deliver(delivery: Delivery): void;
  rejected(promise: unknown, reason: unknown): void;
}

/** Node's only synchronous way to run microtasks and report the rejections that nobody handled. */
export const checkpoint = (process as unknown as { _tickCallback(): void })._tickCallback;

export function createBridge(page: number): Bridge {
  const top = createScope(0);
  const scopes = [top];
  const sources: ScriptSource[] = [];
  const parsers: DocumentParser[] = [];
  /** Forgotten whenever it may have changed. */
  let cookies: string | undefined;

  function handOver(bytes: Uint8Array): Uint8Array {
    const copy = realm.allocate(bytes.length);
    if (!types.isUint8Array(copy)) throw new TypeError('Expected bytes');
    Uint8Array.prototype.set.call(copy, bytes);
    return copy;
  }

  function forPage(error: unknown): unknown {
    if (!isOwn(error)) return error;
    return isOwnError(error) ? realm.createError(error.name, error.message) : undefined;
  }

  function deliver({ message, body, source }: Delivery): void {
    if (message.type === 'open') realm.open(JSON.stringify(message.settings), body.toString());
    cookies = undefined;
    if (message.type !== 'response') return;
    if (!message.head) realm.respond(message.id, undefined, undefined);
    else realm.respond(message.id, JSON.stringify(message.head), source ? sources.push(source) - 1 : handOver(body));
  }

  const { importer, ...modules } = createModules({ scopes, sources, realm: () => realm, forPage, checkpoint });

  const host: Host = {
    checkpoint,
    createScope: () => lookUp(scopes, scopes.push(createScope(scopes.length)) - 1),
    undetectable: () => undetectableIn(top),
    library: (name) => (LIBRARIES.includes(name) ? runBundle(`realm-${name}`, top) : undefined),

    addSource: (text) => sources.push(inlineSource(asString(text))) - 1,
    sourceText: (source) => lookUp(sources, source).text,
    runScript(scope, handle, href, inline) {
      const source = lookUp(sources, handle);
      const url = inline === true ? undefined : asString(href);
      try {
        if (!source.compiled || source.compiled.url !== url) {
          source.compiled = { url, script: compileScript(withAllCalls(source.text), url ?? '<inline>', url) };
        }
        source.compiled.script.runInContext(lookUp(scopes, scope), { displayErrors: false });
      } catch (error) {
        realm.uncaught(forPage(error), asString(href));
      }
    },

    openParser: (scripting) => parsers.push(openParser(scripting === true)) - 1,
    feedParser(parser, markup, last) {
      const operations = lookUp(parsers, parser)(asString(markup), last === true);
      if (last === true) delete parsers[parser];
      return operations;
    },
    parseFragment: (markup, name, namespace, quirks) =>
      parseFragment(asString(markup), asString(name), asString(namespace), quirks === true),
    parseXml: (markup) => parseXml(asString(markup)),

    request(id, head, bytes, wait) {
      const body = bytes === undefined ? undefined : asBytes(bytes);
      if (asString(head).length * 6 + (body?.length ?? 0) > MAX_MESSAGE_BYTES / 2) {
        return realm.respond(asNumber(id), undefined, undefined);
      }
      send({ type: 'request', page, id: asNumber(id), request: JSON.parse(head), hasBody: !!body }, body);
      if (wait !== true) return;
      const reply = waitFor(page, (message) => message.type === 'response' && message.id === id);
      if (reply) deliver(reply);
    },
    abort: (id) => send({ type: 'abort', page, id: asNumber(id) }),
    readCookies() {
      if (cookies !== undefined) return cookies;
      send({ type: 'read-cookies', page });
      const reply = waitFor(page, ({ type }) => type === 'cookies')?.message;
      cookies = reply?.type === 'cookies' ? reply.value : '';
      return cookies;
    },
    writeCookie(line) {
      cookies = undefined;
      send({ type: 'write-cookie', page, line: asString(line) });
    },
    ...services,
    ...byteServices(handOver),
    ...modules,
  };

  const realm = (runBundle('realm', top) as { connect: Connect }).connect(host);
  return {
    realm,
    deliver,
    enter: () => setImporter(importer),
    leave: () => setImporter(undefined),
    rejected(promise, reason) {
      try {
        if (!isOwn(promise)) realm.unhandledRejection(promise, forPage(reason));
      } catch {
        // A page that has broken its realm must not take the process with it.
      }
    },
  };
}
