const { createElement: h, useEffect, useState } = React;
const { BrowserRouter, Link, Route, Routes, useParams } = ReactRouterDOM;
const { Breadcrumb, Descriptions, Layout, List, Spin, Typography } = antd;

function Recipe() {
  const { number } = useParams();
  const [recipe, setRecipe] = useState();
  useEffect(() => {
    setRecipe(undefined);
    fetch(`/data/antd/${number}`)
      .then((response) => response.json())
      .then(setRecipe);
  }, [number]);
  if (!recipe) return h(Spin);
  return h(
    'main',
    null,
    h(Breadcrumb, { items: [{ title: 'Recipes' }, { title: recipe.title }] }),
    h(Typography.Title, null, recipe.title),
    h(Descriptions, { items: recipe.facts.map(([label, children]) => ({ key: label, label, children })) }),
    recipe.steps.map((step) => h(Typography.Paragraph, { key: step }, step)),
    h(List, {
      dataSource: recipe.others,
      renderItem: ({ path, title }) => h(List.Item, null, h(Link, { to: path }, title)),
    }),
  );
}

const routes = h(Routes, null, h(Route, { path: '/antd/:number', element: h(Recipe) }));
ReactDOM.createRoot(document.getElementById('root')).render(h(BrowserRouter, null, h(Layout, null, routes)));
