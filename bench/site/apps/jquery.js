$(async () => {
  const book = await $.getJSON(`/data${location.pathname}`);
  const shelf = book.similar.map((other) =>
    $('<li>').append($('<a>').attr('href', other.path).text(other.title), ` by ${other.author}`),
  );
  const blurb = book.blurb.map((text) => $('<p>').text(text));
  $('#root').empty().append($('<h1>').text(book.title), blurb, $('<ol>').append(shelf));
});
