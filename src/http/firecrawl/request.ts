import type { Context } from 'hono';
import type { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import { readJsonBody } from '../guards/body.ts';
import { parse } from './fields.ts';

export async function bodyOf<Schema extends z.ZodType>({ req }: Context, schema: Schema): Promise<z.output<Schema>> {
  const text = await readJsonBody(req);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw usageError('the body is not valid JSON');
  }
  return parse(schema, body);
}
