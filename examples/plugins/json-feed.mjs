// The `read` hook: reads JSON Feed, which a crawl would otherwise leave out, and follows its items.

/** @type {import('nephila').Plugin} */
export default {
  name: 'json-feed',
  accept: ['application/feed+json', 'application/json'],
  read({ body }) {
    const feed = JSON.parse(new TextDecoder().decode(body));
    if (!feed?.version?.startsWith?.('https://jsonfeed.org/')) return;
    return {
      title: feed.title,
      text: feed.items.flatMap((item) => [item.title, item.content_text].filter(Boolean)).join('\n'),
      links: feed.items.filter((item) => item.url).map((item) => ({ url: item.url, text: item.title })),
      meta: { description: feed.description },
    };
  },
};
