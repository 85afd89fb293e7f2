const element = React.createElement;

function Book() {
  const [book, setBook] = React.useState(null);
  React.useEffect(() => {
    fetch(`/data${location.pathname}`).then(async (response) => setBook(await response.json()));
  }, []);
  if (!book) return null;
  const shelf = book.similar.map((other, key) =>
    element('li', { key }, element('a', { href: other.path }, other.title), ` by ${other.author}`),
  );
  const blurb = book.blurb.map((text) => element('p', { key: text }, text));
  return element('article', null, element('h1', null, book.title), blurb, element('ol', null, shelf));
}

ReactDOM.createRoot(document.querySelector('#root')).render(element(Book));
