// Applies random operations to a few trees, and after each records all that a page could see of them.
import { dice } from './dice.js';
import { attempt, show } from './show.js';

function shuffle(seed, steps) {
  const { below, oneOf } = dice(seed);
  const tag = () => oneOf(['div', 'span', 'p', 'b', 'ul', 'li']);
  const word = () => oneOf(['a', 'b', 'c', 'a b', '']);
  const markup = () => oneOf(['x', '<b id=a>y</b>z', '<p class="a b"><i>1</i><!--2--></p>', '<li>3<li class=c>4', '']);
  const where = () => oneOf(['beforebegin', 'afterbegin', 'beforeend', 'afterend']);

  const root = document.createElement('div');
  document.body.replaceChildren(root);
  root.innerHTML = '<p id=a>one<b class=a>two</b>three</p><ul><li>four</li><li id=b>five</li></ul><!--six-->';
  const spare = document.createDocumentFragment();
  const within = (node) => [...node.childNodes].flatMap((child) => [child, ...within(child)]);
  const fresh = () => (below(3) ? document.createElement(tag()) : document.createTextNode(`t${below(100)}`));
  const node = () => oneOf([...within(root), ...within(spare), fresh()]);
  const element = () => oneOf([...root.querySelectorAll('*'), document.createElement(tag())]);
  const parent = () => oneOf([root, spare, element(), element(), node()]);
  const child = (of) => oneOf([...of.childNodes, null]);
  const incoming = () => oneOf([node(), node(), fresh(), fresh(), spare]);
  const inside = () => oneOf([root, ...within(root)]);

  const range = document.createRange();
  range.selectNodeContents(root);
  let iterator = document.createNodeIterator(root);
  const observer = new MutationObserver(() => {});
  observer.observe(root, { subtree: true, childList: true, attributeOldValue: true });
  const lists = [root.children, root.getElementsByTagName('b'), root.getElementsByClassName('a')];
  const selectors = [
    '.a',
    'p > *',
    'li + li',
    ':empty',
    '#a',
    ':nth-child(2n)',
    ':has(b) ~ *',
    ':not(p *):last-of-type',
  ];

  const operations = {
    appendChild: () => parent().appendChild(incoming()),
    insertBefore: (to = parent()) => to.insertBefore(incoming(), child(to)),
    replaceChild: (to = parent()) => to.replaceChild(incoming(), child(to)),
    remove: () => node().remove(),
    prepend: () => element().prepend(fresh(), word()),
    after: () => node().after(fresh()),
    replaceWith: () => node().replaceWith(fresh(), fresh()),
    clone: () => root.appendChild(node().cloneNode(within(root).length < 30)),
    innerHTML() {
      element().innerHTML = `<i></i>${markup()}`;
      // Against the standard, Chromium can leave an iterator among the children that went.
      iterator = document.createNodeIterator(root);
    },
    insertAdjacentHTML: () => element().insertAdjacentHTML(where(), markup()),
    setAttribute: () => element().setAttribute(oneOf(['id', 'class', 'title']), word()),
    removeAttribute: () => element().removeAttribute(oneOf(['id', 'class'])),
    toggleClass: () => element().classList.toggle(word()),
    splitText: () => node().splitText(below(4)),
    replaceData: () => node().replaceData(below(3), below(3), word()),
    normalize: () => parent().normalize(),
    setStart: () => range.setStart(inside(), below(3)),
    setEnd: () => range.setEnd(inside(), below(3)),
    cloneContents: () => within(range.cloneContents()),
    extractContents: () => below(3) || spare.append(range.extractContents()),
    insertNode: () => range.insertNode(document.createElement(tag())),
    iterate: () => (below(3) ? iterator.nextNode() : iterator.previousNode()),
    compare: () => inside().compareDocumentPosition(inside()),
  };

  return Array.from({ length: steps }, () => {
    const name = oneOf(Object.keys(operations));
    const outcome = attempt(operations[name]);
    const records = observer.takeRecords();
    return {
      step: `${name}: ${outcome}`,
      trees: `${root.innerHTML} | ${show(within(root))} | ${show(within(spare))}`,
      range: show([range.startContainer, range.startOffset, range.endContainer, range.endOffset, `${range}`]),
      iterator: show([iterator.referenceNode, iterator.pointerBeforeReferenceNode]),
      found: show([...lists, document.getElementById('a'), root.querySelectorAll(oneOf(selectors))]),
      // Chromium takes a range apart in an order of its own.
      records: records.map((each) => show([each.target, each.addedNodes, each.removedNodes, each.oldValue])).sort(),
    };
  });
}

export default (seed, sequences, steps) => Array.from({ length: sequences }, (_, at) => shuffle(seed + at, steps));
