// https://html.spec.whatwg.org/multipage/tables.html
import { collection } from '../dom/api/collections.ts';
import { liveChildren, liveDescendants } from '../dom/tree/live.ts';
import { insertNode, removeNode } from '../dom/tree/mutate.ts';
import { attachment, type DomElement, type DomNode, HTML_NS, isTag, newElement } from '../dom/tree/nodes.ts';
import { cachedBy } from '../dom/tree/versions.ts';
import { childElements, childTag, elementFrom } from '../dom/tree/walk.ts';
import { elementArgument, wrap } from '../dom/wrap.ts';
import { own } from '../idl/binding.ts';
import { fail } from '../idl/exception.ts';
import { accessor, method } from '../idl/interface.ts';
import { defineElement } from './define.ts';

const self = own<DomElement>;

const bodies = attachment((table: DomNode) => liveChildren(table, (child) => isTag(child, 'tbody')));
const sectionRows = attachment((section: DomNode) => liveChildren(section, (child) => isTag(child, 'tr')));
const cells = attachment((row: DomNode) => liveChildren(row, (child) => isTag(child, 'td') || isTag(child, 'th')));

/** A row that is a child of the table counts among those of its bodies. */
const isRowIn = (table: DomNode, section: string, row: DomElement) =>
  isTag(row, 'tr') &&
  (row.parent === table ? section === 'tbody' : row.parent?.parent === table && isTag(row.parent, section));

const tableRows = attachment((table: DomNode) => {
  const rowsIn = (section: string) => liveDescendants(table, 'elements', (row) => isRowIn(table, section, row));
  const [head, body, foot] = [rowsIn('thead'), rowsIn('tbody'), rowsIn('tfoot')];
  return cachedBy('elements', () => head().concat(body(), foot()));
});

const placeAmong = (list: typeof cells, element: DomElement) =>
  element.parent ? list(element.parent)().indexOf(element) : -1;

function add(parent: DomNode, name: string, before: DomNode | null = null): DomElement {
  const element = newElement(parent.document, name, HTML_NS);
  insertNode(parent, element, before);
  return element;
}

const outOfRange = (index: number) => fail('IndexSizeError', `The index ${index} is out of range.`);

/** `home` gives the parent of an item that goes at the end. */
function insertAt(items: readonly DomElement[], given: unknown, name: string, home: () => DomNode): object | null {
  const index = Number(given) | 0;
  if (index < -1 || index > items.length) outOfRange(index);
  const before = items[index];
  return wrap(add(before?.parent ?? home(), name, before));
}

function deleteAt(items: readonly DomElement[], given: unknown): void {
  const index = Number(given) | 0;
  if (index < -1 || index >= items.length) outOfRange(index);
  const item = items.at(index);
  if (item) removeNode(item);
}

function placeFor(table: DomElement, name: string): DomNode | null {
  if (name === 'caption') return elementFrom(table.first);
  return (
    (name === 'thead' && childElements(table).find((child) => !/^(?:caption|colgroup)$/.test(child.localName))) || null
  );
}

function addSingleParts(prototype: object): void {
  for (const [property, title] of [
    ['caption', 'Caption'],
    ['tHead', 'THead'],
    ['tFoot', 'TFoot'],
  ] as const) {
    const name = property.toLowerCase();
    function read(this: object) {
      return wrap(childTag(self(this), name));
    }
    function replace(this: object, value?: unknown) {
      const old = childTag(self(this), name);
      if (old) removeNode(old);
      if (value != null) insertNode(self(this), elementArgument(value), placeFor(self(this), name));
    }
    accessor(prototype, property, read, replace);
    method(prototype, `create${title}`, function () {
      return wrap(childTag(self(this), name) ?? add(self(this), name, placeFor(self(this), name)));
    });
    method(prototype, `delete${title}`, function () {
      replace.call(this);
    });
  }
}

defineElement('Table', 'table', () => ({
  strings: 'align border frame rules summary width bgColor cellPadding cellSpacing',
  finish: addSingleParts,
  members: {
    get rows() {
      return collection(self(this), 'rows', tableRows);
    },
    get tBodies() {
      return collection(self(this), 'tBodies', bodies);
    },
    createTBody() {
      return wrap(add(self(this), 'tbody', bodies(self(this))().at(-1)?.next));
    },
    insertRow(index: unknown = -1) {
      const table = self(this);
      const rows = tableRows(table)();
      return insertAt(rows, index, 'tr', () => rows.at(-1)?.parent ?? bodies(table)().at(-1) ?? add(table, 'tbody'));
    },
    deleteRow(index: unknown) {
      deleteAt(tableRows(self(this))(), index);
    },
  },
}));

defineElement('TableSection', 'thead tbody tfoot', () => ({
  strings: 'align vAlign',
  members: {
    get rows() {
      return collection(self(this), 'rows', sectionRows);
    },
    insertRow(index: unknown = -1) {
      return insertAt(sectionRows(self(this))(), index, 'tr', () => self(this));
    },
    deleteRow(index: unknown) {
      deleteAt(sectionRows(self(this))(), index);
    },
  },
}));

defineElement('TableRow', 'tr', () => ({
  strings: 'align vAlign bgColor',
  members: {
    get cells() {
      return collection(self(this), 'cells', cells);
    },
    get rowIndex() {
      const row = self(this);
      const table = [row.parent, row.parent?.parent ?? null].find((each) => isTag(each, 'table'));
      return table ? tableRows(table)().indexOf(row) : -1;
    },
    get sectionRowIndex() {
      return placeAmong(sectionRows, self(this));
    },
    insertCell(index: unknown = -1) {
      return insertAt(cells(self(this))(), index, 'td', () => self(this));
    },
    deleteCell(index: unknown) {
      deleteAt(cells(self(this))(), index);
    },
  },
}));

defineElement('TableCell', 'td th', () => ({
  strings: 'align vAlign bgColor headers scope abbr width height',
  flags: 'noWrap',
  numbers: { colSpan: 1, rowSpan: 1 },
  members: {
    get cellIndex() {
      return placeAmong(cells, self(this));
    },
  },
}));
