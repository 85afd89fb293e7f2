// The bundle that is loaded at a page's first query. It has its own copy of all that it imports, so it may import
// nothing that keeps the page's state, such as the nodes of attributes.
export { parse } from './parser.ts';
export { toBoolean, toNumber, toText } from './values.ts';
