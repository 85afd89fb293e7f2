// What the schemas of Firecrawl's requests are made of. A field is either honoured, or refused by its name.
import { z } from 'zod';
import { isMap } from '../../config/options/read.ts';
import { quoted, usageError } from '../../core/errors.ts';

export const NEEDS_MODEL = 'it needs a language model';
export const NEEDS_CLOUD = "it needs Firecrawl's cloud";

export const notSupported = (why: string): string => `nephila does not support this: ${why}`;

/** Clients send their defaults too, so the values that ask for nothing pass. */
export const refused = (why: string, ...harmless: unknown[]) =>
  z
    .unknown()
    .refine(
      (value) => [false, ...harmless].some((one) => JSON.stringify(one) === JSON.stringify(value)),
      notSupported(why),
    )
    .optional();

export const text = (most = 4096) => z.string().max(most);
export const selector = text(500).trim().min(1);
export const headers = z
  .record(text(200), text(16_384))
  .refine((all) => Object.keys(all).length <= 100, 'there are over 100');

export const MAX_TIMEOUT_MS = 300_000;
export const timeout = z.int().positive().max(MAX_TIMEOUT_MS).optional();

/** These say who is calling, and ask for nothing. */
export const attribution = { origin: text().optional(), integration: text().optional() };

/** A list's item may be a bare word, which stands for an object of that type. */
export const typed = <Schema extends z.ZodType>(schema: Schema, refusals: Record<string, string> = {}) =>
  z.preprocess((item, context) => {
    const own = typeof item === 'string' ? { type: item } : item;
    const type = isMap(own) ? String(own.type) : '';
    if (Object.hasOwn(refusals, type)) context.addIssue(`nephila does not support "${type}": ${refusals[type]}`);
    return own;
  }, schema);

/** Some clients send `null` for what is not set. A webhook's `metadata` is the caller's own. */
function withoutNulls(value: unknown, depth = 0): unknown {
  if (depth > 6) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth + 1));
  if (!isMap(value)) return value;
  const entries = Object.entries(value).filter(([, own]) => own !== null);
  return Object.fromEntries(
    entries.map(([name, own]) => [name, name === 'metadata' ? own : withoutNulls(own, depth + 1)]),
  );
}

export function parse<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(withoutNulls(body), { reportInput: true });
  if (result.success) return result.data;
  const lines = result.error.issues.slice(0, 5).map((issue) => {
    const path = issue.path.join('.').slice(0, 100);
    if (issue.code === 'unrecognized_keys')
      return `${path || 'the body'} has no field ${issue.keys.slice(0, 5).map(quoted).join(', ')} in nephila`;
    const type = issue.code === 'invalid_union' && isMap(issue.input) ? issue.input.type : undefined;
    return `${path || 'the body'}: ${type === undefined ? issue.message : `nephila knows no type ${quoted(type)}`}`;
  });
  throw usageError(lines.join('; '));
}
