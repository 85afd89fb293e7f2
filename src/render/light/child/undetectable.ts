// `document.all` is falsy, which no script can imitate. Old pages rely both on that and on finding elements in it.
import { setFlagsFromString } from 'node:v8';
import { type Context, Script } from 'node:vm';

/** V8's own syntax is allowed for this one compilation, before any page has arrived. */
function compile(): Script | undefined {
  try {
    setFlagsFromString('--allow-natives-syntax');
    try {
      return new Script('%GetUndetectable()');
    } finally {
      setFlagsFromString('--no-allow-natives-syntax');
    }
  } catch {
    return undefined;
  }
}

const script = compile();

export const undetectableIn = (context: Context): object | undefined => script?.runInContext(context);
