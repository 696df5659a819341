// Draws a model's Markdown from its tokens, so that none of it is ever taken as HTML and no image is loaded.

import { lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";

function drawAll(tokens: Token[] = []): ComponentChildren {
  return tokens.map((token) => draw(token as MarkedToken));
}

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      return <p class="heading">{drawAll(token.tokens)}</p>;
    case "blockquote":
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case "strong":
      return <strong>{drawAll(token.tokens)}</strong>;
    case "em":
      return <em>{drawAll(token.tokens)}</em>;
    case "del":
      return <del>{drawAll(token.tokens)}</del>;
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "list": {
      const items = token.items.map((item) => <li>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "table":
      return (
        <div class="scrolls" tabIndex={0}>
          <table>
            <tr>
              {token.header.map((cell) => (
                <th>{drawAll(cell.tokens)}</th>
              ))}
            </tr>
            {token.rows.map((row) => (
              <tr>
                {row.map((cell) => (
                  <td>{drawAll(cell.tokens)}</td>
                ))}
              </tr>
            ))}
          </table>
        </div>
      );
    case "link":
      // The address is shown, as the words of a link can be made to say anything.
      return /^https?:\/\//.test(token.href) ? (
        <>
          {token.text !== token.href && <>{drawAll(token.tokens)} </>}
          <a href={token.href} target="_blank" rel="noreferrer">
            {token.href}
          </a>
        </>
      ) : (
        token.raw
      );
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.raw;
    case "escape":
      return token.text;
    default:
      return token.raw;
  }
}

export function Markdown({ source }: { source: string }) {
  return <div class="view">{drawAll(lexer(source))}</div>;
}
