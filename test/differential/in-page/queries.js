// Evaluates random XPath expressions on a random tree.
import { dice } from './dice.js';
import { attempt, xpath } from './show.js';

const AXES = `ancestor ancestor-or-self child descendant descendant-or-self following following-sibling parent preceding
  preceding-sibling self`.split(/\s+/);

function queries(seed, steps) {
  const { below, oneOf } = dice(seed);
  const word = () => oneOf(['1', '2', ' 3 ', '-1.5', 'a', 'a b', 'n2 n5', '']);
  const times = (most, make) => Array.from({ length: below(most + 1) }, make).join('');

  const root = document.createElement('div');
  const nodes = [root];
  for (let n = 0; n < 40; n++) {
    const parent = oneOf(nodes.filter((node) => node.nodeType === 1));
    const node = below(3)
      ? document.createElement(oneOf(['p', 'b', 'div']))
      : new (oneOf([Text, Text, Comment]))(word());
    // Only one, since the order of an element's attributes is left to each engine.
    if (below(4))
      node.setAttribute?.(
        ...oneOf([
          ['id', `n${n}`],
          ['k', word()],
          ['title', word()],
        ]),
      );
    nodes.push(parent.appendChild(node));
  }
  document.body.replaceChildren(root);

  // Each takes the depth that is left, and picks one of its first few forms once that is used up.
  const grammar = (simple, forms) => (depth) => forms[below(depth > 0 ? forms.length : simple)](depth - 1);
  // Against the standard, Chromium takes an attribute for its own root.
  const relative = (expression) => expression.replaceAll('/html', 'ancestor::html');
  const predicate = (d) => relative(`[${oneOf([boolean, set, number, () => 1 + below(3), () => 'last()'])(d)}]`);
  const predicates = (d) => (d < 0 ? '' : times(2, () => (below(3) ? predicate(d) : '')));
  const test = () => oneOf(['*', '*', 'node()', 'node()', 'p', 'B', 'div', 'text()', 'comment()']);
  const step = (d) =>
    below(8) ? `${below(3) ? `${oneOf(AXES)}::` : ''}${test()}${predicates(d)}` : oneOf(['.', '..']);
  const attribute = (d) => `@${oneOf(['*', 'k', 'title', 'id'])}${predicates(d)}`;
  const later = (d) => oneOf(['/', '/', '//']) + (below(6) ? step(d) : attribute(d));
  const set = grammar(4, [
    (d) => step(d) + times(1, () => later(d)),
    (d) => `.//${step(d)}${times(1, () => later(d))}`,
    (d) => `/html//div${later(d)}`,
    attribute,
    (d) => `${set(d)} | ${set(d)}`,
    (d) => `(${set(d)})${predicate(d)}`,
    (d) => `(${set(d)})${later(d)}`,
    (d) => `id(${string(d)})`,
  ]);
  const number = grammar(3, [
    () => oneOf(['0', '1', '2', '3', '1.5']),
    () => oneOf(['position()', 'last()', 'string-length()', 'number()']),
    (d) => `${oneOf(['count', 'count', 'sum'])}(${set(d)})`,
    (d) => `${number(d)} ${oneOf(['+', '-', '*', 'div', 'mod'])} ${number(d)}`,
    (d) => `${oneOf(['number', 'floor', 'ceiling', 'round', '-'])}(${any(d)})`,
  ]);
  // No number becomes a string, since Chromium keeps only six of its digits.
  const text = (d) => oneOf([string, set])(d);
  const string = grammar(2, [
    () => `"${word()}"`,
    // Chromium's name of a nameless node equals no string until it is joined to one.
    (d) => `concat(${oneOf(['string', 'name', 'local-name', 'normalize-space'])}(${below(2) ? set(d) : ''}), "")`,
    (d) => `${oneOf(['concat', 'substring-before', 'substring-after'])}(${text(d)}, ${text(d)})`,
    (d) => `substring(${text(d)}, ${number(d)}${times(1, () => `, ${number(d)}`)})`,
    (d) => `translate(${text(d)}, ${text(d)}, ${text(d)})`,
  ]);
  const boolean = grammar(2, [
    (d) => `${oneOf([set, number, string])(d)} ${oneOf(['=', '!=', '<', '<=', '>', '>='])} ${oneOf([set, number])(d)}`,
    (d) => `${oneOf(['contains', 'starts-with'])}(${text(d)}, ${text(d)})`,
    (d) => `${any(d)} ${oneOf(['and', 'or', '=', '!=', '<'])} ${any(d)}`,
    (d) => `${oneOf(['not', 'boolean'])}(${any(d)})`,
  ]);
  const any = (d) => oneOf([set, number, string, boolean])(d);

  const numberOf = (node) => (node.ownerElement ? `@${nodes.indexOf(node.ownerElement)}` : nodes.indexOf(node));
  const told = (value) => value.map?.((node) => node.nodeName + numberOf(node)) ?? value;
  return Array.from({ length: steps }, () => {
    const [expression, at] = [oneOf([set, set, any])(1 + below(3)), below(2) && below(nodes.length)];
    return { step: `${expression} from node ${at}`, value: attempt(() => told(xpath(expression, nodes[at]))) };
  });
}

export default (seed, sequences, steps) => Array.from({ length: sequences }, (_, at) => queries(seed + at, steps));
