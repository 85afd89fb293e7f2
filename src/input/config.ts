import { dirname, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { quoted, within, wrongCall } from '../model/errors.ts';
import { isMap, readChoices } from '../model/options/read.ts';
import type { Choices } from '../model/options/schema.ts';
import { parseStart, type Start } from '../model/start.ts';
import { readTextFile } from './text-file.ts';

export interface Config {
  choices: Choices;
  starts: Start[];
  seeds?: string;
  store?: string;
}

/** An empty value, as in `exclude:` with its items commented out, sets nothing. */
const dropEmpty = (_key: unknown, value: unknown) =>
  value === '' || value === 'null' || value === '~' ? undefined : value;

function parseYaml(text: string): unknown {
  // JSON is YAML, bar the comments that people add to it and its freedom to indent with tabs.
  const isJson = /^(\s|\/\/.*\n)*\{/.test(text);
  const source = isJson ? text.replace(/("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[\s\S]*?\*\//g, keepStrings) : text;
  const spaced = source.replace(/^[ \t\u00a0\u3000]+/gm, (indent) =>
    indent.replace(/[\t\u3000]/g, '  ').replaceAll('\u00a0', ' '),
  );
  // YAML would take a pattern that starts with a star for an alias.
  const patternsQuoted = isJson
    ? spaced
    : spaced.replace(/(?<=^ *(?:- +|[\w-]+: +)?)\*[./*?][^\s"]*?(?=:?(?: |$))/gm, '"$&"');
  // Every scalar stays text, so that options read it as they read a flag: `locale: no` is Norwegian.
  const document = parseDocument(patternsQuoted, { schema: 'failsafe', merge: true, logLevel: 'silent' });
  const [problem] = document.errors;
  if (problem) {
    const cause = problem.message.replace(/ at line \d+[\s\S]*/, '');
    throw wrongCall(`line ${problem.linePos?.[0].line ?? 1}: not valid ${isJson ? 'JSON' : 'YAML'}: ${cause}`);
  }
  try {
    return document.toJS({ reviver: dropEmpty });
  } catch (error) {
    throw wrongCall(`not valid YAML: ${(error as Error).message}; put quotes around a value that starts with *`);
  }
}

const keepStrings = (match: string, string?: string) => string ?? match.replace(/[^\n]/g, '');

export function parseConfig(text: string, folder: string): Config {
  const parsed = parseYaml(text) ?? {};
  if (!isMap(parsed)) throw wrongCall(`expected a map of options, such as "depth: 3", not ${quoted(parsed)}`);
  const { urls = [], seeds, store, ...options } = parsed;
  const pathOf = (key: string, value: unknown) => {
    if (value === undefined) return undefined;
    if (typeof value !== 'string') throw wrongCall(`${key}: expected a path, not ${quoted(value)}`);
    return value.includes('://') ? value : resolve(folder, value);
  };
  return {
    choices: readChoices(options),
    starts: within('urls', () => [urls].flat().map((url) => parseStart(String(url)))),
    seeds: pathOf('seeds', seeds),
    store: pathOf('store', store),
  };
}

/** Paths in the file are relative to the file. */
export function readConfig(path: string): Config {
  const text = readTextFile(path);
  return within(path, () => parseConfig(text, dirname(path)));
}
