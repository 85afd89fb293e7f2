// MCP on standard input and output.
import { once } from 'node:events';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { onAbort } from '../base/abort.ts';
import { openManager } from '../service/manager/index.ts';
import { openRemote } from '../service/remote/index.ts';
import { createMcpServer } from './server.ts';

export interface McpOptions {
  store: string;
  /** Serve only this crawl. */
  name?: string;
  allowPrivate?: boolean;
  words?: string;
}

/** Resolves when the client has closed standard input, or `signal` has aborted. Crawls are resumed by the next start. */
export async function serveStdio(
  { allowPrivate = false, ...options }: McpOptions,
  signal: AbortSignal,
  onError: (error: unknown) => void,
): Promise<void> {
  const policy = { isExposed: true, allowPrivate };
  const manager = await openManager(options.store, { ...options, mayCrawl: true, policy, onError });
  const remote = openRemote(manager, policy, onError);
  const server = createMcpServer(remote, onError);
  try {
    const ended = once(process.stdin, 'end');
    await server.connect(new StdioServerTransport());
    await Promise.race([ended, new Promise<void>((resolve) => onAbort(signal, resolve))]);
  } finally {
    await server.close();
    await remote.close();
    await manager.close();
  }
}
