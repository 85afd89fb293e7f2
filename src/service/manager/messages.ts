// Errors and notices as remote callers get them.
import type { ErrorCode, NephilaError } from '../../core/errors.ts';
import type { Coded, MessageCode } from '../../core/messages.ts';
import { maskMessage } from '../../core/secrets/mask.ts';

/** What has no code of its own has that of its kind. */
type Code = MessageCode | ErrorCode | 'notice' | 'internal';

export interface Message extends Coded<Code> {
  /** In English, for the command line. */
  text: string;
}

export function toMessage(text: string, { code, values = {}, field }: Coded<Code> = { code: 'notice' }): Message {
  const masked = Object.entries(values).map(([name, value]) => [
    name,
    typeof value === 'string' ? maskMessage(value) : value,
  ]);
  return { text: maskMessage(text), code, values: Object.fromEntries(masked), field: field && maskMessage(field) };
}

export const messageIn = ({ message, coded }: NephilaError): Message => toMessage(message, coded);
