// MCP's streamable HTTP. Each request gets a server of its own, so nothing piles up and clients outlast a restart.
import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { CancelledNotificationSchema, isInitializeRequest, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { Remote } from '../service/remote/index.ts';
import { createMcpServer } from './server.ts';

const MAX_REQUESTS = 250;

const refusal = (status: number, code: number, message: string) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status });

export function createHttpHandler(remote: Remote, onError: (error: unknown) => void) {
  /** A cancellation comes in a request of its own. A session's id serves only to find the call that it means. */
  const calls = new Map<string, () => void>();
  let open = 0;

  /** `response` emits `close` once it has been sent, or its caller has gone. */
  return async (request: Request, text: string, response: EventEmitter): Promise<Response> => {
    let parsedBody: unknown;
    try {
      parsedBody = JSON.parse(text);
    } catch {
      return refusal(400, -32700, 'the body is not valid JSON');
    }
    const session = request.headers.get('mcp-session-id');
    const keyOf = (id: unknown) => JSON.stringify([session, id]);
    const cancelled = CancelledNotificationSchema.safeParse(parsedBody).data;
    if (cancelled) calls.get(keyOf(cancelled.params.requestId))?.();
    if (open >= MAX_REQUESTS) return refusal(429, -32000, `${MAX_REQUESTS} requests are open; try again in a moment`);

    const server = createMcpServer(remote, onError);
    const transport = new WebStandardStreamableHTTPServerTransport();
    await server.connect(transport);
    const key = session && isJSONRPCRequest(parsedBody) ? keyOf(parsedBody.id) : '';
    // Closing aborts what its tools are doing.
    const close = () => void server.close().catch(onError);
    if (key) calls.set(key, close);
    open++;
    const end = () => {
      open--;
      calls.delete(key);
      close();
    };
    if (request.signal.aborted) end();
    else response.once('close', end);

    const answer = await transport.handleRequest(request, { parsedBody });
    if (isInitializeRequest(parsedBody)) answer.headers.set('mcp-session-id', randomUUID());
    return answer;
  };
}
