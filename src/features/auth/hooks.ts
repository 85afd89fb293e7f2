import { join } from 'node:path';
import type { Visitor } from '../../pipeline/context.ts';
import type { Job } from '../../pipeline/feature.ts';
import type { FeatureHooks } from '../../pipeline/hooks.ts';
import { pack, unpack } from '../../store/packing.ts';
import type { AuthSettings } from './options.ts';
import { LoginSecrets } from './secrets.ts';
import { openSession } from './session.ts';
import { dropWithheldCopies, withholdIfSecret } from './withheld.ts';

const SESSION_FILE = 'session.json';
const HELD_SECRET = { reason: 'excluded', detail: "It held one of the crawl's secrets, which was taken out." } as const;

export function hooksOf(plain: Job<AuthSettings>): FeatureHooks {
  const { store, settings, access, fetcher } = plain;
  const path = store && !store.cluster ? join(store.location, SESSION_FILE) : undefined;
  const session = openSession(settings.overall, access, fetcher, path, plain.plan.request.relay);
  const job = { ...plain, session };
  let member: Promise<Visitor> | undefined;
  const secrets = store && new LoginSecrets(job);
  const redactor = (url: URL, isRestricted: boolean) =>
    isRestricted || access.isLoggedIn(url) ? secrets?.redactorAt(url) : undefined;
  return {
    changes: { login: session.isNew },

    // Throws when a session is over and cannot be renewed.
    async around(given, next) {
      const url = new URL(given.task.url);
      // Only the body of an anonymous response says that a page is public.
      const needsBody = given.cached && settings.at(url).checkPublic && access.isLoggedIn(url);
      const context = needsBody ? { ...given, cached: { isScripted: given.cached?.isScripted === true } } : given;
      if (!access.hasSession(url)) return next(context);
      member ??= import('./member.ts').then(({ visitAsMember }) => visitAsMember(job, next));
      return (await member)(context);
    },

    localStorage: ({ origin }) => session.storage[origin],

    credentials: (headers, cookieLines) => secrets?.hear(headers, cookieLines),

    redactor,

    filter: (url) => (secrets?.hasTakenFrom(url) && access.isLoggedIn(url) ? HELD_SECRET : undefined),

    async review({ redirects, end }) {
      for (const { url, response } of [...redirects, end])
        if (response?.restricted)
          response.headers = redactor(new URL(url), true)?.value(response.headers) ?? response.headers;
      return undefined;
    },

    async process(page, context) {
      const { packed, renderer } = page.content;
      // Only by sending it may a page's scripts show that a value in its markup is a secret.
      if (packed && renderer !== 'none' && page.facts.restricted) {
        const served = unpack(packed.body);
        const body = redactor(page.url, true)?.bytes(served) ?? served;
        if (body !== served) packed.body = pack(body);
      }
      withholdIfSecret(page);
      if (page.facts.restricted && settings.at(page.url).checkPublic)
        Object.assign(page, await (await import('./public.ts')).publicCopyOf(page, context, job));
      return undefined;
    },

    inCommit: dropWithheldCopies,

    // If that session is over, it shows, as it would on a resume.
    sessionShared() {
      session.hasLoggedIn = true;
    },

    close: session.close,
  };
}
