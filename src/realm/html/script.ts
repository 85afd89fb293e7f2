// The script element's side of running: the runtime does the rest.
import { environment } from '../dom/environment.ts';
import { hasAttribute, setFlag } from '../dom/tree/attributes.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { own } from '../idl/binding.ts';
import { defineElement } from './define.ts';
import { textMembers } from './plain-elements.ts';

const inOrder = new WeakSet<DomElement>();

/** `script.async`: true for a script made by a script, until that is set to false. */
export const isAsyncScript = (script: DomElement): boolean => hasAttribute(script, 'async') || !inOrder.has(script);

function offer(script: DomElement): void {
  if (script.connected && !script.alreadyStarted) environment.scriptReady(script);
}

behaviours.set('script', {
  inSvg: true,
  connected: offer,
  childrenChanged: offer,
  attributeChanged(script, name, value) {
    if (name === 'src' && value !== null) offer(script);
  },
});

defineElement('Script', 'script', () => ({
  strings: 'type charset event htmlFor=for integrity referrerPolicy fetchPriority',
  nullables: 'crossOrigin',
  urls: 'src',
  flags: 'defer noModule',
  mixins: [textMembers],
  statics: { supports: (type: string) => ['classic', 'module', 'importmap'].includes(type) },
  members: {
    get async() {
      const script = own<DomElement>(this);
      return script.alreadyStarted ? hasAttribute(script, 'async') : isAsyncScript(script);
    },
    set async(value: unknown) {
      inOrder.add(own(this));
      setFlag(own(this), 'async', value);
    },
  },
}));
