import { createRequire } from 'node:module';
import type { Document } from 'yaml';
import { quoted, usageError } from '../core/errors.ts';

/** Loaded on first use: most commands read no file of the user's. */
const yaml = (): typeof import('yaml') => createRequire(import.meta.url)('yaml');

const QUOTE_IT = 'check the indentation, and put quotes around values that hold punctuation';

const isEmpty = (value: unknown) => value === '' || value === 'null' || value === '~';

/** An empty value, as in `exclude:` with its items commented out, sets nothing. */
const dropEmpty = (_key: unknown, value: unknown) => (isEmpty(value) ? undefined : value);
const blankEmpty = (_key: unknown, value: unknown) => (isEmpty(value) ? '' : value);

/** The keys whose values are selectors or free text, in which a `#` is ordinary. */
const MAY_HOLD_HASH = /^(main|remove|rows|fields?|follow|form|values|headers?|auth)$/;

/** To YAML, `main: #content` is a comment. Whoever wrote it most likely meant a selector. */
function refuseCutValues(document: Document, source: string, secret: boolean): void {
  const { isPair, visit } = yaml();
  visit(document, {
    Scalar(_, { type, comment = '', range }, path) {
      const mayHoldHash = secret || path.some((node) => isPair(node) && MAY_HOLD_HASH.test(String(node.key)));
      const end = range?.[1] ?? 0;
      if (type !== 'PLAIN' || !comment || !mayHoldHash || !/^ *#[^\s#]/.test(source.slice(end))) return;
      const line = source.slice(0, end).split('\n').length;
      const what = secret ? 'what follows #' : quoted(`#${comment.split('\n')[0]}`);
      throw usageError(
        `line ${line}: YAML takes ${what} for a comment; put quotes around the whole value, or a space after the # if it is one`,
      );
    },
  });
}

/** JSON or YAML. In a `secret` file, empty values stay and no message quotes the text. */
export function parseYaml(text: string, { secret = false, keepEmpty = false } = {}): unknown {
  // JSON is YAML, bar the comments that people add to it and its freedom to indent with tabs.
  const isJson = /^(\s|\/\/.*\n)*\{/.test(text);
  const source = isJson ? text.replace(/("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, keepStrings) : text;
  const spaced = source
    .replace(/^([^:\n]*:)[\u00a0\u3000]/gm, '$1 ')
    .replace(/^[ \t\u00a0\u3000]+/gm, (indent) => indent.replace(/[\t\u3000]/g, '  ').replaceAll('\u00a0', ' '));
  // YAML would take a pattern that starts with a star for an alias.
  const patternsQuoted = isJson
    ? spaced
    : spaced.replace(/(?<=^ *(?:- +|[\w-]+: +)?)\*[./*?][^\s"]*?(?=:?(?: |$))/gm, '"$&"');
  // Every scalar stays text, so that options read it as they read a flag: `locale: no` is Norwegian.
  const document = yaml().parseDocument(patternsQuoted, { schema: 'failsafe', merge: true, logLevel: 'silent' });
  // A password that starts with ! would be taken for a tag, and lose its first word.
  const [problem] = [...document.errors, ...(secret ? document.warnings : [])];
  if (problem) {
    const cause = secret ? QUOTE_IT : problem.message.replace(/ at line \d+[\s\S]*/, '');
    throw usageError(`line ${problem.linePos?.[0].line ?? 1}: not valid ${isJson ? 'JSON' : 'YAML'}: ${cause}`);
  }
  refuseCutValues(document, patternsQuoted, secret);
  try {
    return document.toJS(secret ? {} : { reviver: keepEmpty ? blankEmpty : dropEmpty });
  } catch (error) {
    if (secret) throw usageError(`not valid YAML: ${QUOTE_IT}`);
    throw usageError(`not valid YAML: ${(error as Error).message}; put quotes around a value that starts with *`);
  }
}

const keepStrings = (match: string, string?: string) => string ?? match.replace(/[^\n]/g, '');
