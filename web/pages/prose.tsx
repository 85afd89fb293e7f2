// A page's Markdown as elements of our own. No token becomes markup, a link or a picture.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { t } from '../language/index.ts';
import { Table } from '../parts/widgets.tsx';

const CHARACTERS_AT_A_TIME = 20_000;

const all = (tokens: Token[]): ComponentChildren[] => tokens.map((token) => one(token as MarkedToken));
const cells = (row: Tokens.TableCell[]) => row.map(({ tokens }) => all(tokens));

function one(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'heading':
      return token.depth <= 2 ? <h2>{all(token.tokens)}</h2> : <h3>{all(token.tokens)}</h3>;
    case 'paragraph':
      return <p dir="auto">{all(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{all(token.tokens)}</blockquote>;
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
    case 'list_item':
      return <li>{all(token.tokens)}</li>;
    case 'table':
      return (
        <Table heads={cells(token.header)}>
          {token.rows.map((row, at) => (
            <tr key={at}>
              {cells(row).map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </Table>
      );
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'strong':
      return <b>{all(token.tokens)}</b>;
    case 'em':
      return <em>{all(token.tokens)}</em>;
    case 'br':
      return <br />;
    case 'space':
    case 'hr':
      return null;
    default:
      return 'tokens' in token && token.tokens ? all(token.tokens) : 'text' in token ? token.text : token.raw;
  }
}

export function Prose({ text, isMarkdown = false }: { text: string; isMarkdown?: boolean }) {
  const [length, setLength] = useState(CHARACTERS_AT_A_TIME);
  const content = useMemo(() => {
    const part = text.slice(0, length);
    const lines = () =>
      part.split('\n').map((line, at) => (
        <p key={at} dir="auto">
          {line}
        </p>
      ));
    try {
      return isMarkdown ? all(Lexer.lex(part)) : lines();
    } catch {
      // Quotations nested some thousands deep overflow the stack.
      return lines();
    }
  }, [text, length, isMarkdown]);
  return (
    <>
      <div class="prose">{content}</div>
      {text.length > length && (
        <button type="button" class="button" onClick={() => setLength(length * 4)}>
          {t('Show more')}
        </button>
      )}
    </>
  );
}
