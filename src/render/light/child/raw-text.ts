// parse5 takes a microsecond over each character, and pages hold megabytes of script, data and style.
// In such text only a few characters mean anything, so its tokenizer is made to leap from one to the next.
import { Tokenizer } from 'parse5';

interface Internals {
  runEnd: number;
  preprocessor: { html: string; pos: number };
}

type State = (this: Internals, codePoint: number) => void;

const PLAIN = /[^<\0\r]*/y;
const PLAIN_IN_COMMENT = /[^<\0\r-]*/y;
const STATES = {
  _stateScriptData: PLAIN,
  _stateRawtext: PLAIN,
  _stateScriptDataEscaped: PLAIN_IN_COMMENT,
  _stateScriptDataDoubleEscaped: PLAIN_IN_COMMENT,
};

/** From `=` up, a character only joins the run of text that is being gathered. */
const FIRST_PLAIN = 0x3d;

export function leapOverRawText(): void {
  const prototype = Tokenizer.prototype as unknown as Record<string, State>;
  for (const [name, plain] of Object.entries(STATES)) {
    const consume = prototype[name] as State;
    prototype[name] = function (codePoint) {
      consume.call(this, codePoint);
      if (codePoint < FIRST_PLAIN) return;
      const { preprocessor } = this;
      plain.lastIndex = preprocessor.pos + 1;
      if (this.runEnd !== plain.lastIndex || !plain.test(preprocessor.html)) return;
      this.runEnd = plain.lastIndex;
      preprocessor.pos = plain.lastIndex - 1;
    };
  }
}
