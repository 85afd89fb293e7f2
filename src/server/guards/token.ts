import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Context } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { refusal } from '../refusal.ts';

export interface Door {
  isLocked: boolean;
  admits(context: Context): boolean;
  signIn(context: Context, token: string): void;
  signOut(context: Context): void;
}

const digest = (text: string) => createHash('sha256').update(text).digest();
const isSame = (given: string | undefined, wanted: string) => timingSafeEqual(digest(given ?? ''), digest(wanted));

/** Programs send the token. A browser trades it for a cookie, which holds until the server stops. */
export function createDoor(token: string | undefined): Door {
  const ticket = randomBytes(32).toString('base64url');
  // Cookies know nothing of ports, so two servers on one host must not share a name.
  const name = `nephila-${randomBytes(4).toString('hex')}`;
  return {
    isLocked: token !== undefined,
    admits(context) {
      const [, bearer] = /^bearer +(.+)$/i.exec(context.req.header('authorization') ?? '') ?? [];
      return token === undefined || isSame(bearer, token) || isSame(getCookie(context, name), ticket);
    },
    signIn(context, given) {
      if (token === undefined) return;
      if (!isSame(given.trim(), token)) throw refusal(401, 'that is not the token');
      const secure = context.req.header('origin')?.startsWith('https:');
      setCookie(context, name, ticket, { httpOnly: true, sameSite: 'Strict', secure });
    },
    signOut: (context) => void deleteCookie(context, name),
  };
}
