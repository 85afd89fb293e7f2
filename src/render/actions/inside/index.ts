// Does a caller's gestures in a page, the same in both engines. Nothing here is a guard.
import type { Gesture } from '../../../core/page-actions.ts';
import { press } from '../../explore/inside/gestures.ts';
import { platform } from '../../explore/inside/platform.ts';
import { scrollDown } from '../../explore/inside/scrolling.ts';
import type { ActionOrder, Outcome } from '../protocol.ts';
import { pressKey, type } from './keyboard.ts';

/** No engine waits for a longer timer. */
const LONGEST_TIMER_MS = 10_000;

let outcome: Partial<Outcome> = {};

const describe = (error: unknown) => String((error as Error | undefined)?.message ?? error);

function click(element: Element): void {
  (element as HTMLElement).focus?.();
  press(element);
}

function run(script: string): unknown {
  // biome-ignore lint/security/noGlobalEval: the caller's script is to run as one of the page's own
  const evaluate = eval;
  try {
    // This only parses. Outside a function, `return` and `await` are errors, but callers write them.
    evaluate(`if (false) { ${script}\n}`);
  } catch {
    return evaluate(`(async () => { ${script}\n})()`);
  }
  return evaluate(script);
}

function keep(result: unknown, own: Partial<Outcome>): void {
  own.error = 'its promise never settled';
  Promise.resolve(result)
    .then((value) => {
      const json = JSON.stringify(value);
      own.returned = { type: typeof value, value: json && JSON.parse(json) };
      own.error = undefined;
    })
    .catch((error) => {
      own.error = describe(error);
    });
}

function perform(gesture: Gesture): void {
  const selector = 'selector' in gesture ? gesture.selector : undefined;
  const found = selector === undefined ? [] : [...document.querySelectorAll(selector)];
  const [first] = found;
  if (selector !== undefined && !first) outcome.isMissing = !(gesture.type === 'click' && gesture.all);
  else if (gesture.type === 'click') for (const element of gesture.all ? found : found.slice(0, 1)) click(element);
  else if (gesture.type === 'write') type(gesture.text);
  else if (gesture.type === 'press') pressKey(gesture.key);
  else if (gesture.type === 'executeJavascript') keep(run(gesture.script), outcome);
  else if (gesture.type === 'wait') platform.later(() => {}, Math.min(gesture.milliseconds ?? 0, LONGEST_TIMER_MS));
  else {
    const box = first ?? document.scrollingElement ?? document.documentElement;
    if (gesture.direction === 'down') scrollDown(box, 'end');
    else box.scrollTo({ top: 0, behavior: 'instant' });
  }
}

export function obeyAction(order: ActionOrder, sent: Outcome['sent']): Outcome | null {
  if (order.do === 'outcome') return { ...outcome, url: location.href, sent: sent.splice(0) };
  outcome = {};
  try {
    perform(order.gesture);
  } catch (error) {
    outcome.error = describe(error);
  }
  return null;
}
