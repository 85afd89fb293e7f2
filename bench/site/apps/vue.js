Vue.createApp({
  setup() {
    const book = Vue.shallowRef(null);
    fetch(`/data${location.pathname}`).then(async (response) => {
      book.value = await response.json();
    });
    const entry = (other) => Vue.h('li', [Vue.h('a', { href: other.path }, other.title), ` by ${other.author}`]);
    return () =>
      book.value &&
      Vue.h('article', [
        Vue.h('h1', book.value.title),
        book.value.blurb.map((text) => Vue.h('p', text)),
        Vue.h('ol', book.value.similar.map(entry)),
      ]);
  },
}).mount('#root');
