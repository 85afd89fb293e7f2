import type { CallToolResult, ToolAnnotations } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { usageError } from '../../core/errors.ts';
import type { Remote } from '../../service/remote/index.ts';
import type { Extra } from '../answer.ts';

export interface Tool<Input extends z.ZodRawShape = z.ZodRawShape> {
  name: string;
  title: string;
  description: string;
  annotations: ToolAnnotations;
  input: Input;
  output: z.ZodRawShape;
  run(input: z.output<z.ZodObject<Input>>, remote: Remote, extra: Extra): Promise<CallToolResult>;
}

export const defineTool = <Input extends z.ZodRawShape>(tool: Tool<Input>): Tool => tool as unknown as Tool;

export const READS_THE_WEB = { readOnlyHint: true, openWorldHint: true };
export const READS_THE_STORE = { readOnlyHint: true, openWorldHint: false };

export const url = z.string().max(4096);
export const crawlName = z.string().max(48);

const CRAWLS_NAMED = 20;

/** Among several, `default` is not assumed: a model would take its answer for that of the crawl which it has started. */
export async function meantCrawl(name: string | undefined, { manager }: Remote): Promise<string | undefined> {
  const names = name === undefined ? await manager.unchecked.crawls.names() : [];
  if (names.length <= 1) return name;
  throw usageError(
    `the store has ${names.length} crawls, so give a name, such as ${names.slice(0, CRAWLS_NAMED).join(', ')}`,
  );
}
