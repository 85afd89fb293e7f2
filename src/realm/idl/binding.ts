// Ties a page's object to the engine's record for it, in a private field that no reflection can find.
class Passthrough {
  constructor(object: object) {
    // biome-ignore lint/correctness/noConstructorReturn: this is how a private field is put on an existing object
    return object;
  }
}

class Bound extends Passthrough {
  #record: unknown;

  constructor(object: object, record: unknown) {
    super(object);
    this.#record = record;
  }

  static own = <Record>(object: unknown): Record => (object as Bound).#record as Record;

  static find = (value: unknown): unknown =>
    typeof value === 'object' && value !== null && #record in value ? value.#record : undefined;
}

export const { create, defineProperty, defineProperties, getOwnPropertyDescriptor, setPrototypeOf } = Object;
export const { assign, getPrototypeOf, keys: keysOf } = Object;
export const { apply } = Reflect;

export const bind = (object: object, record: unknown): object => new Bound(object, record);

/** The record behind a member's `this`. Throws a TypeError if there is none. */
export const own = Bound.own;

export const recordOf = Bound.find;

export function illegal(what: string): never {
  throw new TypeError(`Illegal ${what}`);
}
