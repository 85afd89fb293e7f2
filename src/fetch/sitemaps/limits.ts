/** Four times what the protocol allows. */
export const MAX_SITEMAP_BYTES = 200 * 1024 * 1024;
