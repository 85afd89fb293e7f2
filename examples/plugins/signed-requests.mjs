// The `request` hook: signs each request to one site. SIGNED_ORIGIN names the site, and SIGNING_KEY holds the secret.
import { createHmac } from 'node:crypto';

const { SIGNED_ORIGIN, SIGNING_KEY } = process.env;
if (!SIGNED_ORIGIN || !SIGNING_KEY) throw new Error('set SIGNED_ORIGIN and SIGNING_KEY');

/** @type {import('nephila').Plugin} */
export default {
  name: 'signed-requests',
  request({ url, headers }) {
    const { origin, pathname, search } = new URL(url);
    // A redirect may lead anywhere, so the hook itself must keep its secret to its own site.
    if (origin !== SIGNED_ORIGIN) return;
    headers['x-signature'] = createHmac('sha256', SIGNING_KEY)
      .update(pathname + search)
      .digest('hex');
  },
};
