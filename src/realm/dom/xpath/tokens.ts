// https://www.w3.org/TR/xpath-10/#exprlex

export interface Token {
  /** An `operator` stands between two operands. Any other punctuation is a `symbol`. */
  kind: 'number' | 'literal' | 'variable' | 'name' | 'operator' | 'symbol' | 'end';
  text: string;
}

const NAME = String.raw`[\p{L}\p{Nl}_][\p{L}\p{Nl}\p{Nd}\p{M}_.·-]*`;
const TOKEN = new RegExp(
  String.raw`[\t\n\r ]*(?:(\d+\.?\d*|\.\d+)|("[^"]*"|'[^']*')|(\$?${NAME}(?::(?:${NAME}|\*))?|\*)|(!=|[<>]=?|[=+|-])|(\.\.?|::|//?|[()[\]@,])|$)`,
  'uy',
);

const endsOperand = (token: Token | undefined) =>
  token !== undefined && token.kind !== 'operator' && (token.kind !== 'symbol' || /^[)\].]/.test(token.text));

/** The last token is the `end`. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match !== null; match = TOKEN.exec(text)) {
    const [, number, literal, name, operator, symbol] = match;
    if (number) tokens.push({ kind: 'number', text: number });
    else if (literal) tokens.push({ kind: 'literal', text: literal.slice(1, -1) });
    else if (operator) tokens.push({ kind: 'operator', text: operator });
    else if (symbol) tokens.push({ kind: 'symbol', text: symbol });
    else if (!name) return [...tokens, { kind: 'end', text: '' }];
    else if (name[0] === '$') tokens.push({ kind: 'variable', text: name });
    // So in `div div div` and `* * *`, only the middle one is an operator.
    else tokens.push({ kind: endsOperand(tokens[tokens.length - 1]) ? 'operator' : 'name', text: name });
  }
  throw new SyntaxError('It has a character that begins no token.');
}
