export interface Catalogue<Value> {
  get(name: string): Value | undefined;
  set(name: string, value: Value): void;
  keys(): Iterable<string>;
}

/**
 * A table that modules fill as they load. A page looks up few of its entries, so the build holds back each top-level
 * statement that fills one until then (scripts/catalogues.mjs). Such a statement must do nothing else, and it runs
 * after the page has had its chance to replace built-ins.
 */
export const catalogue = <Value>(): Catalogue<Value> => new Map<string, Value>();
