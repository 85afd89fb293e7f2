import { messageOf } from '../../core/errors.ts';
import { type McpOptions, serveStdio } from '../../mcp/index.ts';
import { interruptible } from '../interrupt.ts';
import { note } from '../terminal.ts';
import { limitHeapGrowth } from '../tuning.ts';

export async function mcpCommand(flags: McpOptions): Promise<void> {
  if (process.stdin.isTTY)
    note('This command is for an MCP client to start, and waits for its messages (Ctrl-C stops).');
  limitHeapGrowth();
  await interruptible((signal) => serveStdio(flags, signal, (error) => note(`A call failed: ${messageOf(error)}`)));
}
