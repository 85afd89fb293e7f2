import type { HttpBindings } from '@hono/node-server';
import type { Handler } from 'hono';
import { readJsonBody } from './guards/body.ts';
import type { Services } from './services.ts';

/** The SDK loads with the first request. */
export function mcpHandler({ remote, onError }: Services): Handler<{ Bindings: HttpBindings }> {
  const load = async () => (await import('../mcp/http.ts')).createHttpHandler(remote, onError);
  let handler: ReturnType<typeof load> | undefined;
  return async (context) => {
    // Nothing is ever sent unasked, and there is no session to end.
    if (context.req.method !== 'POST')
      return context.json({ error: 'MCP messages are posted here' }, 405, { allow: 'POST' });
    const body = await readJsonBody(context.req);
    handler ??= load();
    return (await handler)(context.req.raw, body, context.env.outgoing);
  };
}
