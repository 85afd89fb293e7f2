// The `link` hook: news goes ahead of everything else, and printer versions are never fetched.

/** @type {import('nephila').Plugin} */
export default {
  name: 'news-first',
  link({ url, text }) {
    const { pathname, searchParams } = new URL(url);
    if (searchParams.has('print')) return false;
    return pathname.startsWith('/news/') || /news|新闻/i.test(text) ? 10 : true;
  },
};
