// Runs each probe on a fresh copy of its fixture. A probe's result is the value of its last statement, then its notes.
import { attempt, show, xpath } from './show.js';

export default async function probe(fixture, probes) {
  const results = [];
  for (const probe of probes) {
    document.body.innerHTML = fixture;
    const notes = [];
    const tools = {
      $: (selector) => document.querySelector(selector),
      $$: (selector) => document.querySelectorAll(selector),
      xpath,
      make: (markup) => Object.assign(document.createElement('div'), { innerHTML: markup }).firstChild,
      note: (...values) => void notes.push(values.map((value) => show(value)).join(' ')),
      later: (read = () => {}) => new Promise((done) => setTimeout(done)).then(read),
      pick: (object, keys) => tools.each(keys, (key) => object[key]),
      /** Gives the host a shadow tree, and notes each `slotchange` at its slots, even once they have left it. */
      slotted(host, markup, slotAssignment = 'named') {
        const shadow = host.attachShadow({ mode: 'open', slotAssignment });
        shadow.innerHTML = markup;
        const slots = [...shadow.querySelectorAll('slot')];
        for (const slot of slots) slot.addEventListener('slotchange', ({ target }) => tools.note(target, 'at', slot));
        return slots;
      },
      /** Runs each function in a task of its own. */
      async inTurn(...steps) {
        for (const [at, step] of steps.entries()) await tools.later(() => tools.note(at, step()));
        await tools.later();
      },
      /** Tries each item of a list, or each word of a string, and notes what comes of it. */
      each(items, act) {
        for (const item of items.split?.(' ') ?? items) notes.push(`${item}: ${attempt(() => act(item))}`);
      },
    };
    try {
      const run = Function(...Object.keys(tools), `return eval(${JSON.stringify(probe)})`);
      notes.push(show(await run(...Object.values(tools))));
    } catch (error) {
      notes.push(`uncaught ${error.name}`);
    }
    results.push(notes);
  }
  return results;
}
