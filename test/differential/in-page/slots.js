// Changes a host's children and its shadow tree at random, and after each change records the slots that were told.
import { dice } from './dice.js';
import { attempt, show } from './show.js';

async function reslot(seed, steps) {
  const { below, oneOf } = dice(seed);
  const name = () => oneOf(['', '', 'a', 'b']);
  const make = (tag, count, fields) =>
    Array.from({ length: count }, (_, at) => Object.assign(document.createElement(tag), { id: tag + at }, fields?.()));

  const [host, ...wrappers] = make('div', 3);
  if (below(4)) document.body.replaceChildren(host);
  const shadow = host.attachShadow({ mode: 'open' });
  const slots = make('slot', 5, () => ({ name: name() }));
  const elements = make('p', 4, () => ({ slot: name() }));
  const children = [...elements, new Text('t')];
  const told = [];
  for (const slot of slots) slot.addEventListener('slotchange', (event) => event.target === slot && told.push(slot.id));

  const insert = (parent, node) => parent.insertBefore(node, oneOf([...parent.childNodes, null]));
  const operations = {
    addChild: () => insert(host, oneOf(children)),
    removeChild: () => oneOf(children).remove(),
    setSlot: () => oneOf(elements).setAttribute('slot', name()),
    addSlot: () => insert(oneOf([shadow, shadow, ...wrappers]), oneOf(slots)),
    addWrapper: () => insert(shadow, oneOf(wrappers)),
    remove: () => oneOf([...slots, ...wrappers]).remove(),
    rename: () => oneOf(slots).setAttribute('name', name()),
    fallback: (slot = oneOf(slots)) => (slot.firstChild ? slot.firstChild.remove() : slot.append('f')),
  };

  const states = [];
  while (states.length < steps) {
    const operation = oneOf(Object.keys(operations));
    const step = `${operation}: ${attempt(operations[operation])} gives ${host.innerHTML} | ${shadow.innerHTML}`;
    await Promise.resolve();
    states.push({
      step,
      told: told.splice(0).join(),
      assigned: show([slots.map((slot) => slot.assignedNodes()), children.map((child) => child.assignedSlot)]),
    });
  }
  return states;
}

export default async function slots(seed, sequences, steps) {
  const all = [];
  while (all.length < sequences) all.push(await reslot(seed + all.length, steps));
  return all;
}
