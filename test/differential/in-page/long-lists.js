// Changes trees that are large enough for their live lists to be mended, and reads some of the lists after each step.
import { dice } from './dice.js';
import { attempt } from './show.js';

const SELECTORS = [
  ':nth-last-child(3n)',
  ':nth-child(2n) > :nth-last-child(2)',
  ':nth-last-of-type(4n + 1)',
  ':nth-of-type(5n)',
  ':nth-last-child(2n of .a)',
  ':first-of-type:not(:only-of-type), :last-of-type',
  ':checked',
];

function change(seed, steps) {
  const { below, oneOf } = dice(seed);
  const numbers = new Map();
  const numberOf = (node) => numbers.get(node) ?? numbers.set(node, numbers.size).size - 1;
  const make = (tag) => document.createElement(tag);

  document.body.innerHTML = `<div>${'<p class=a><b>1</b></p> <b name=a>2</b>'.repeat(25)}</div>
    <table><tfoot><tr><td></tfoot><tbody>${'<tr><td><b></b><th>'.repeat(40)}</tbody><thead><tr><td></thead></table>
    <form id=a>${'<input>'.repeat(20)}<select>${'<option>o'.repeat(40)}</select></form>`;
  const [root, table, form] = document.body.children;
  const [select, section, aside] = [form.lastChild, table.tBodies[0], make('div')];
  const lists = [
    root.childNodes,
    root.children,
    root.getElementsByTagName('b'),
    root.getElementsByTagName('*'),
    aside.getElementsByTagName('p'),
    document.getElementsByClassName('a'),
    document.getElementsByName('a'),
    document.links,
    table.rows,
    section.rows,
    select.options,
    form.elements,
  ];

  const inside = () => oneOf([...root.querySelectorAll('*'), ...aside.querySelectorAll('*'), make('p')]);
  const fresh = () => Object.assign(make(oneOf(['p', 'b', 'a'])), { className: oneOf(['a', 'b']) });
  const incoming = () => (below(2) ? fresh() : inside());
  const row = () => oneOf([...table.querySelectorAll('tr'), make('tr')]);
  const control = () => oneOf([...document.querySelectorAll('input')]);
  const operations = {
    append: () => oneOf([root, root, aside, inside()]).append(incoming()),
    prepend: () => root.prepend(incoming(), 'text'),
    before: () => oneOf([...root.childNodes]).before(incoming()),
    remove: () => inside().remove(),
    removeChild: () => root.childNodes[below(root.childNodes.length)].remove(),
    fill: () => root.insertAdjacentHTML('beforeend', '<p class=a><a href=x name=a></a></p>'.repeat(oneOf([1, 3, 20]))),
    attribute: () => inside().setAttribute(oneOf(['class', 'name', 'href']), oneOf(['a', 'b'])),
    dropAttribute: () => inside().removeAttribute(oneOf(['class', 'name', 'href'])),
    hideInShadow: () => root.appendChild(make('div')).attachShadow({ mode: 'open' }).append(inside()),
    insertRow: () => oneOf([table, section]).insertRow(below(12) - 1),
    deleteRow: () => table.deleteRow(below(12) - 1),
    moveRow: () => oneOf([table, section, table.tHead, table.tFoot, row()]).append(row()),
    moveSection: () => table.append(oneOf([section, table.tHead, table.tFoot])),
    addOption: () => select.add(new Option('o'), below(50)),
    removeOption: () => select.remove(below(40)),
    moveControl: () => oneOf([form, document.body]).append(control()),
    controlType: () => control().setAttribute('type', oneOf(['image', 'text'])),
    controlOwner: () => control().setAttribute('form', oneOf(['a', 'b'])),
    formId: () => form.setAttribute('id', oneOf(['a', 'b'])),
    /** Enough to shorten the engine's journal, or to close it. */
    unseen: (elsewhere = make('p')) =>
      Array.from({ length: oneOf([300, 1100]) }, () => elsewhere.setAttribute('a', '')),
  };

  return Array.from({ length: steps }, () => {
    const names = Array.from({ length: oneOf([1, 1, 2, 6]) }, () => oneOf(Object.keys(operations)));
    for (const name of names) attempt(() => void operations[name]());
    select.selectedIndex = below(10);
    const read = [
      ...lists.filter(() => below(3)),
      select.selectedOptions,
      document.body.querySelectorAll(oneOf(SELECTORS)),
    ];
    return {
      step: names.join(),
      lists: read.map((list) => Array.from(list, numberOf).join()),
      places: [root.childElementCount, row().rowIndex],
    };
  });
}

export default (seed, sequences, steps) => Array.from({ length: sequences }, (_, at) => change(seed + at, steps));
