import { Parser, type TreeAdapterTypeMap } from 'parse5';
import { LeapingTokenizer } from './tokenizer.ts';

/** Builds the trees that parse5 does, sooner. It reports no locations and no parse errors. */
export class QuickParser<Types extends TreeAdapterTypeMap> extends Parser<Types> {
  constructor(...given: ConstructorParameters<typeof Parser<Types>>) {
    super(...given);
    const { inForeignNode } = this.tokenizer;
    this.tokenizer = new LeapingTokenizer(this.options, this);
    this.tokenizer.inForeignNode = inForeignNode;
  }
}
