// Exceptions and rejections that nothing caught.
import { fire } from '../dom/index.ts';
import { queueTask } from './loop.ts';
import { warn } from './report.ts';
import { currentScope } from './scope.ts';

const KINDS: Record<string, ErrorConstructor | undefined> = { SyntaxError, TypeError, RangeError, ReferenceError };

export const createError = (name: string, message: string): Error => new (KINDS[name] ?? Error)(message);

function describe(error: unknown): { text: string; filename: string; lineno: number; colno: number } {
  try {
    const { stack, message } = Object(error) as Partial<Error>;
    const [, filename = '', line = 0, column = 0] =
      /(https?:\/\/\S+?):(\d+):(\d+)/.exec(String(stack).slice(0, 4000)) ?? [];
    const text = String(error);
    return {
      text: text === '[object Object]' ? String(message ?? text) : text,
      filename,
      lineno: +line,
      colno: +column,
    };
  } catch {
    return { text: 'exception', filename: '', lineno: 0, colno: 0 };
  }
}

let reporting = false;

export function reportError(error: unknown, url = ''): void {
  if (reporting) return;
  reporting = true;
  try {
    const { text, filename, lineno, colno } = describe(error);
    const message = `Uncaught ${text}`;
    const init = { message, filename: filename || url, lineno, colno, error, cancelable: true };
    // A page that silences its errors is no more complete for it.
    warn('script-error', message, init.filename);
    fire(currentScope().global, 'error', init, 'ErrorEvent');
  } finally {
    reporting = false;
  }
}

export function reportRejection(promise: unknown, reason: unknown): void {
  queueTask(() => {
    if (
      !fire(currentScope().global, 'unhandledrejection', { promise, reason, cancelable: true }, 'PromiseRejectionEvent')
    )
      return;
    const { text, filename } = describe(reason);
    warn('script-error', `Uncaught (in promise) ${text}`, filename);
  });
}
