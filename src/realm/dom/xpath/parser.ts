// XPath 1.0's grammar, by recursive descent. https://www.w3.org/TR/xpath-10/#section-Expressions
import { type AxisName, isAxisName } from './axes.ts';
import { type FindId, functionCall } from './functions.ts';
import { anyNode, attributeTest, elementTest, instructionTest, type NodeTest, TYPE_TESTS } from './node-tests.ts';
import { LEVELS, type Level, negate, UNION } from './operators.ts';
import { CONTEXT, filtered, path, ROOT, type Step } from './paths.ts';
import { type Token, tokenize } from './tokens.ts';
import { type Expression, literal } from './values.ts';

/** Of brackets and parentheses. Parsing and evaluation recurse for these alone. */
const MAX_DEPTH = 100;

export interface Lookups {
  /** Throws if the prefix is unknown. */
  namespace(prefix: string): string;
  findId: FindId;
}

const bareStep = (axis: AxisName): Step => ({ axis, test: anyNode, predicates: [] });

class Parser {
  readonly tokens: Token[];
  readonly lookups: Lookups;
  at = 0;
  depth = 0;

  constructor(text: string, lookups: Lookups) {
    this.tokens = tokenize(text);
    this.lookups = lookups;
  }

  get next(): Token {
    return this.tokens[this.at] as Token;
  }

  sees(text: string, ahead = 0, kind: Token['kind'] = 'symbol'): boolean {
    const token = this.tokens[this.at + ahead];
    return token?.kind === kind && token.text === text;
  }

  skips(text: string, kind?: Token['kind']): boolean {
    const isThere = this.sees(text, 0, kind);
    if (isThere) this.at++;
    return isThere;
  }

  take(kind: Token['kind'], text = this.next.text): string {
    if (this.skips(text, kind)) return text;
    throw new SyntaxError(this.next.kind === 'end' ? 'It ends too soon.' : `'${this.next.text}' is out of place.`);
  }

  /** An expression, and the symbol that closes it if there is one. */
  expression(closer?: string): Expression {
    if (this.depth++ > MAX_DEPTH) throw new SyntaxError(`It is nested more than ${MAX_DEPTH} deep.`);
    const expression = this.binary(0);
    this.depth--;
    if (closer) this.take('symbol', closer);
    return expression;
  }

  chain({ operators, join }: Level, operand: () => Expression): Expression {
    const operands = [operand()];
    const between: string[] = [];
    while (this.next.kind === 'operator' && operators.includes(this.next.text)) {
      between.push(this.take('operator'));
      operands.push(operand());
    }
    return between.length === 0 ? (operands[0] as Expression) : join(operands, between);
  }

  binary(level: number): Expression {
    if (level < LEVELS.length) return this.chain(LEVELS[level] as Level, () => this.binary(level + 1));
    let minuses = 0;
    while (this.skips('-', 'operator')) minuses++;
    const union = this.chain(UNION, () => this.path());
    return minuses === 0 ? union : negate(union, minuses);
  }

  path(): Expression {
    const primary = this.primary();
    if (primary !== null) {
      const start = this.sees('[') ? filtered(primary, this.predicates()) : primary;
      const steps = this.laterSteps([]);
      return steps.length === 0 ? start : path(start, steps);
    }
    if (this.sees('//')) return path(ROOT, this.laterSteps([]));
    if (!this.skips('/')) return path(CONTEXT, this.laterSteps([this.step()]));
    const hasStep = this.next.kind === 'name' || this.sees('@') || this.sees('.') || this.sees('..');
    return hasStep ? path(ROOT, this.laterSteps([this.step()])) : ROOT;
  }

  primary(): Expression | null {
    const { kind, text } = this.next;
    if (kind === 'number') return literal(Number(this.take(kind)));
    if (kind === 'literal') return literal(this.take(kind));
    // The DOM has no way to bind a variable, and Chromium reads one as empty.
    if (this.skips(text, 'variable')) return literal('');
    if (this.skips('(')) return this.expression(')');
    if (kind !== 'name' || !this.sees('(', 1) || TYPE_TESTS.has(text)) return null;
    this.at += 2;
    const values: Expression[] = [];
    while (values.length === 0 ? !this.sees(')') : this.skips(',')) values.push(this.expression());
    this.take('symbol', ')');
    return functionCall(text, values, this.lookups.findId);
  }

  laterSteps(steps: Step[]): Step[] {
    for (;;) {
      if (this.skips('//')) steps.push(bareStep('descendant-or-self'));
      else if (!this.skips('/')) return steps;
      steps.push(this.step());
    }
  }

  step(): Step {
    if (this.skips('.')) return bareStep('self');
    if (this.skips('..')) return bareStep('parent');
    const axis = this.axis();
    return { axis, test: this.nodeTest(axis), predicates: this.predicates() };
  }

  axis(): AxisName {
    if (this.skips('@')) return 'attribute';
    if (!this.sees('::', 1)) return 'child';
    const name = this.take('name');
    if (!isAxisName(name)) throw new SyntaxError(`There is no axis '${name}'.`);
    this.at++;
    return name;
  }

  nodeTest(axis: AxisName): NodeTest {
    const name = this.take('name');
    const ofType = TYPE_TESTS.get(name);
    if (ofType && this.skips('(')) {
      const hasTarget = name === 'processing-instruction' && this.next.kind === 'literal';
      const test = hasTarget ? instructionTest(this.take('literal').trim()) : ofType;
      this.take('symbol', ')');
      return test;
    }
    const colon = name.indexOf(':');
    const namespace = colon < 0 ? '' : this.lookups.namespace(name.slice(0, colon));
    return (axis === 'attribute' ? attributeTest : elementTest)(namespace, name.slice(colon + 1));
  }

  predicates(): Expression[] {
    const predicates: Expression[] = [];
    while (this.skips('[')) predicates.push(this.expression(']'));
    return predicates;
  }
}

/** Throws a `SyntaxError` that says what is wrong. */
export function parse(text: string, lookups: Lookups): Expression {
  const parser = new Parser(text, lookups);
  const expression = parser.expression();
  parser.take('end');
  return expression;
}
