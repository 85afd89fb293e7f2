// XML as operations on a tree. htmlparser2 forgives everything, so the common faults are looked for here.
import { Parser } from 'htmlparser2';
import { OP } from '../../../realm/host.ts';
import { MAX_TREE_DEPTH } from '../limits.ts';

const XMLNS = 'http://www.w3.org/2000/xmlns/';
const NAME = /^[\p{L}_][^\s<>&"'=/]*$/u;

interface Open {
  id: number;
  /** By prefix, with '' for the default. Inherits from the parent's. */
  namespaces: Record<string, string | undefined>;
}

const prefixOf = (name: string) => name.slice(0, Math.max(0, name.indexOf(':')));

export function parseXml(markup: string): string {
  const operations: unknown[] = [];
  const known = Object.assign(Object.create(null), { xml: 'http://www.w3.org/XML/1998/namespace', xmlns: XMLNS });
  const root: Open = { id: 0, namespaces: known };
  const open = [root];
  let attributes: { name: string; value: string; namespace?: string }[] = [];
  let count = 0;
  let roots = 0;
  let inCdata = false;
  let fault: string | undefined;

  const top = () => open.at(-1) ?? root;
  const fail = (why: string) => {
    fault ??= why;
  };
  const add = (...operation: unknown[]) => {
    operations.push(...operation, OP.append, (open[MAX_TREE_DEPTH] ?? top()).id, ++count);
  };

  const parser: Parser = new Parser(
    {
      onattribute(name, value, quote) {
        if (!quote || !NAME.test(name)) fail(`the attribute ${name} is malformed`);
        else if (attributes.some((other) => other.name === name)) fail(`the attribute ${name} is repeated`);
        attributes.push({ name, value });
      },
      onopentag(name) {
        if (!NAME.test(name)) fail(`${name} is not a name`);
        if (open.length === 1 && roots++ > 0) fail('there is more than one root element');
        let { namespaces } = top();
        for (const { name, value } of attributes) {
          if (name === 'xmlns' || name.startsWith('xmlns:')) {
            namespaces = Object.create(namespaces, { [name.slice(6)]: { value } });
          }
        }
        for (const attribute of attributes) {
          if (attribute.name === 'xmlns') attribute.namespace = XMLNS;
          else if (prefixOf(attribute.name)) attribute.namespace = namespaces[prefixOf(attribute.name)];
        }
        const namespace = namespaces[prefixOf(name)] || null;
        if (prefixOf(name) && !namespace) fail(`the prefix of ${name} is not declared`);
        add(OP.element, name, namespace, attributes);
        attributes = [];
        open.push({ id: count, namespaces });
      },
      onclosetag(name, implied) {
        const selfClosed = markup[parser.endIndex - 1] === '/' && markup[parser.endIndex] === '>';
        if (implied && !selfClosed) fail(`${name} is not closed`);
        open.pop();
      },
      ontext(data) {
        if (inCdata) add(OP.cdata, data);
        else if (open.length > 1) operations.push(OP.text, top().id, data);
        // The end of a doctype's internal subset arrives as text.
        else if (/[^\s\]>]/.test(data)) fail('there is text outside the root element');
      },
      oncdatastart() {
        inCdata = true;
      },
      oncdataend() {
        inCdata = false;
      },
      oncomment: (data) => add(OP.comment, data),
      onprocessinginstruction(name, data) {
        const doctype = /^!DOCTYPE\s+([^\s[]+)(?:\s+PUBLIC\s+["']([^"']*).)?(?:(?:\s+SYSTEM)?\s+["']([^"']*))?/.exec(
          data,
        );
        if (doctype) operations.push(OP.doctype, doctype[1], doctype[2] ?? '', doctype[3] ?? '');
        const [, target, rest = ''] = /^\?([^\s?]+)\s*(.*?)\??$/s.exec(data) ?? [];
        if (name.startsWith('?') && target && target !== 'xml') add(OP.instruction, target, rest);
      },
    },
    { xmlMode: true },
  );
  markup = markup.replace(/\r\n?/g, '\n');
  parser.end(markup);
  if (roots === 0) fail('there is no root element');
  return JSON.stringify(fault ? [OP.error, fault] : operations);
}
