import { COMPARED_ATTRIBUTE } from '../../core/rendering.ts';
import { type ContentRules, parseField } from '../../core/source.ts';

function isUnchecked(typed: string): boolean {
  const { source } = parseField(typed);
  return source.kind === 'css' ? !COMPARED_ATTRIBUTE.test(source.attribute ?? 'href') : true;
}

/** Whether a rule reads what no check of a warm page looks at, such as `data-price` or raw markup. */
export const readsUnchecked = ({ field = {}, follow = [] }: ContentRules): boolean =>
  [...Object.values(field), ...follow].some(isUnchecked);
