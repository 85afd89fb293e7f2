// https://html.spec.whatwg.org/multipage/custom-elements.html#custom-elements-api
import { illegal, own, setPrototypeOf } from '../../idl/binding.ts';
import { DOMException, fail } from '../../idl/exception.ts';
import { define } from '../../idl/interface.ts';
import { callbackArgument, dictionary } from '../../idl/plain.ts';
import { attachment, type DomDocument, HTML_NS, newElement } from '../tree/nodes.ts';
import { makeObject, nodeArgument } from '../wrap.ts';
import {
  type CustomDefinition,
  definitionsByType,
  definitionsIn,
  isCustomName,
  runReactions,
  tryUpgrade,
  tryUpgradeTree,
} from './reactions.ts';
import { takeUndefined } from './undefined.ts';

const CALLBACKS = ['connectedCallback', 'disconnectedCallback', 'adoptedCallback', 'attributeChangedCallback'];

const awaited = attachment(
  (_: DomDocument) => new Map<string, { promise: Promise<unknown>; resolve(type: unknown): void }>(),
);

/** What `super()` does in a custom element's constructor. */
export function constructElement(_: unknown[], prototype: object, newTarget: object): object {
  const definition = definitionsByType.get(newTarget) ?? illegal('constructor');
  const { constructing } = definition;
  if (constructing.length === 0) {
    const element = newElement(definition.document, definition.localName, HTML_NS);
    element.custom = { definition, status: 'custom', reactions: [] };
    return makeObject(element, prototype);
  }
  const element = constructing[constructing.length - 1];
  if (!element) throw new TypeError('This custom element has been constructed already.');
  constructing[constructing.length - 1] = null;
  return element.object === null ? makeObject(element, prototype) : setPrototypeOf(element.object, prototype);
}

const badName = (name: string) => new DOMException(`"${name}" is not a valid custom element name`, 'SyntaxError');

function defineElement(document: DomDocument, name: string, type: unknown, base: unknown): void {
  const statics = dictionary(callbackArgument(type));
  if (!isCustomName(name)) throw badName(name);
  if (definitionsIn(document).has(name))
    fail('NotSupportedError', `The name "${name}" has already been used with this registry.`);
  if (definitionsByType.has(statics))
    fail('NotSupportedError', 'This constructor has already been used with this registry.');
  if (base != null && isCustomName(`${base}`))
    fail('NotSupportedError', 'A custom element cannot extend another by name.');
  const callbacks: CustomDefinition['callbacks'] = {};
  for (const key of CALLBACKS) {
    const callback = dictionary(statics.prototype)[key];
    callbacks[key] = callback === undefined ? undefined : callbackArgument(callback);
  }
  const observed = callbacks.attributeChangedCallback ? (statics.observedAttributes as Iterable<string>) : undefined;
  const definition: CustomDefinition = {
    name,
    localName: `${base ?? name}`,
    type: type as new () => object,
    document,
    observed: new Set(observed),
    callbacks,
    formAssociated: !!statics.formAssociated,
    constructing: [],
  };
  definitionsIn(document).set(name, definition);
  definitionsByType.set(statics, definition);
  const waiting = base == null ? takeUndefined(document, name) : null;
  if (waiting === null) tryUpgradeTree(document, definition.localName);
  else for (const element of waiting) tryUpgrade(element);
  awaited(document).get(name)?.resolve(type);
  runReactions();
}

define('CustomElementRegistry', () => ({
  members: {
    define(name: unknown, type: unknown, options?: unknown) {
      defineElement(own(this), `${name}`, type, dictionary(options).extends);
    },
    get(name: unknown) {
      return definitionsIn(own(this)).get(`${name}`)?.type;
    },
    getName(type: object) {
      return definitionsByType.get(type)?.name ?? null;
    },
    whenDefined(value: unknown) {
      const name = `${value}`;
      if (!isCustomName(name)) return Promise.reject(badName(name));
      const defined = definitionsIn(own(this)).get(name);
      if (defined) return Promise.resolve(defined.type);
      const waiting = awaited(own(this));
      if (!waiting.has(name)) {
        let resolve: (type: unknown) => void;
        const promise = new Promise((settle) => {
          resolve = settle;
        });
        waiting.set(name, { promise, resolve: (type) => resolve(type) });
      }
      return waiting.get(name)?.promise;
    },
    upgrade(root: unknown) {
      tryUpgradeTree(nodeArgument(root));
      runReactions();
    },
  },
}));
