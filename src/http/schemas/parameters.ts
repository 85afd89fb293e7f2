// What requests may hold. Each message follows the name of its parameter.
import { z } from '@hono/zod-openapi';
import { isMap } from '../../config/options/read.ts';
import * as values from '../../config/options/values.ts';
import { messageOf, quoted, usageError } from '../../core/errors.ts';

export const MAX_ID = 2 ** 31 - 1;
const MAX_URLS = 1000;
const MAX_TEXT = 4096;

export const expected =
  (what: string) =>
  ({ input }: { input?: unknown }) =>
    input === undefined ? 'it is missing' : `expected ${what}, not ${quoted(input)}`;

/** Numbers and switches are spelled as they are in options. */
const readAs = <Schema extends z.ZodType>(schema: Schema, read: (input: never) => unknown) =>
  z.preprocess((input, context) => {
    try {
      return input === undefined ? input : read(input as never);
    } catch (error) {
      return context.addIssue(messageOf(error));
    }
  }, schema);

export const text = z
  .string({ error: expected('text') })
  .max(MAX_TEXT, `it has over ${MAX_TEXT} characters`)
  .overwrite((input) => input.replaceAll('\0', ''));

export const flag = readAs(z.boolean({ error: expected('true or false') }), (input: boolean) =>
  /^[01]$/.test(String(input)) ? String(input) === '1' : values.onOff.read(input),
);

export const count = (max: number) => readAs(z.int().min(0).max(max), values.count(0, max).read);

export const word = <const Word extends string>(words: readonly Word[]) =>
  z.enum(words, { error: expected(`one of ${words.join(', ')}`) });

export const urls = readAs(
  z.array(text, { error: expected('a list') }).max(MAX_URLS, `there are over ${MAX_URLS}`),
  (input: unknown) => [input].flat(),
).describe('start addresses; the scheme is optional');

export const paging = (max: number, usual: number) => ({
  limit: count(max).default(usual).describe('how many to give'),
  offset: count(MAX_ID).default(0).describe('how many to pass over'),
});

/** A form sends its blank fields too. */
const withoutBlanks = (entries: [string, unknown][]) =>
  Object.fromEntries(entries.map(([name, value]) => [name, value === '' ? undefined : value]));

/** Of a repeated parameter, the first counts. */
export const queryOf = (fields: z.ZodRawShape): z.ZodPipe =>
  z.preprocess(
    (query) => withoutBlanks(Object.entries(query as object).map(([name, value]) => [name, [value].flat()[0]])),
    z.object(fields) as z.ZodType,
  );

export const bodyOf = (fields: z.ZodRawShape) =>
  z.preprocess(
    (body) => (isMap(body) ? withoutBlanks(Object.entries(body)) : body),
    z.strictObject(fields, {
      error: (issue) =>
        issue.code === 'unrecognized_keys'
          ? `the body has no field ${quoted(issue.keys[0])}; it takes ${Object.keys(fields).join(', ')}`
          : 'the body must be a JSON object',
    }),
  );

/** One line. A misspelt field comes first, as it is why the right one is missing. */
export function refusalOf({ issues }: z.ZodError): Error {
  const { path, message } = issues.find((issue) => issue.path.length === 0) ?? (issues[0] as z.core.$ZodIssue);
  const field = path[0]?.toString();
  return usageError(field ? `${field}: ${message}` : message, { field });
}

/** For the routes that are about one crawl. */
export const named = { name: text.optional().describe("the crawl; without it, default or the store's only one") };
