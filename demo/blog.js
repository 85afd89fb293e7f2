// The server sends every page as the same empty shell. Lists arrive by XMLHttpRequest, and posts by fetch.
const root = '/orb-weaver';
const view = document.getElementById('view');

function element(tag, children, attributes = {}) {
  const node = Object.assign(document.createElement(tag), attributes);
  node.append(...[children].flat());
  return node;
}

const link = (path, text) => element('a', text, { href: root + path });

function showList(page) {
  const request = new XMLHttpRequest();
  request.open('GET', `${root}/api/list?page=${page}`);
  request.onload = () => {
    const { posts, hasOlder } = JSON.parse(request.responseText);
    const items = posts.map((post) => element('li', [link(`/posts/${post.slug}`, post.title), ` (${post.date})`]));
    if (page > 1) document.title += `, page ${page}`;
    view.replaceChildren(element('h1', 'Posts 文章'), element('ul', items));
    if (hasOlder) view.append(link(`/page/${page + 1}`, 'Older posts 更早的文章'));
  };
  request.send();
}

async function showPost(slug) {
  const post = await (await fetch(`${root}/api/posts/${slug}`)).json();
  const paragraphs = post.paragraphs.map((text) => element('p', text));
  document.title = post.title;
  view.replaceChildren(element('article', [element('h1', post.title), element('time', post.date), ...paragraphs]));
}

const [section, name] = location.pathname.slice(root.length + 1).split('/');
if (section === 'posts') showPost(name);
else showList(Number(name ?? 1));
