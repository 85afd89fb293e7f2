import { escapeHtml, hyperlinkOf, linkStart, type ParagraphStyle, paragraph, row, table } from './markup.ts';

/** Builds markup from a format that has no tree, only marks for the ends of paragraphs, cells and rows. */
export class Flow {
  #done = '';
  #line = '';
  #cell = '';
  #cells: string[] = [];
  #rows: string[] = [];

  write(text: string, bold = false): void {
    const html = escapeHtml(text).replaceAll('\n', '<br>');
    this.#line += bold ? `<b>${html}</b>` : html;
  }

  /** Returns the function that ends the field. */
  startField(instruction: string): () => void {
    const href = hyperlinkOf(instruction);
    if (href) this.#line += linkStart(href);
    return () => {
      if (href) this.#line += '</a>';
    };
  }

  endParagraph({ inTable, ...style }: ParagraphStyle & { inTable?: boolean } = {}): void {
    const html = paragraph(this.#line, style);
    this.#line = '';
    if (inTable) this.#cell += html;
    else {
      this.endRow();
      this.#done += table(this.#rows.splice(0)) + html;
    }
  }

  endCell(): void {
    this.endParagraph({ inTable: true });
    this.#cells.push(this.#cell);
    this.#cell = '';
  }

  endRow(): void {
    if (this.#cell) this.#cells.push(this.#cell);
    if (this.#cells.length > 0) this.#rows.push(row(this.#cells.splice(0)));
    this.#cell = '';
  }

  finish(): string {
    this.endParagraph();
    return this.#done;
  }
}
