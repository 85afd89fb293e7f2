// https://drafts.csswg.org/selectors/#attribute-selectors
import { getAttribute } from '../../dom/tree/attributes.ts';
import { attributeLocalName } from '../../dom/tree/names.ts';
import { type DomElement, isInHtml, SVG_NS } from '../../dom/tree/nodes.ts';
import { hasToken, type Test } from './match.ts';

/** HTML compares these attributes' values without regard to case. */
const CASELESS =
  /^(?:accept|align|charset|checked|dir|disabled|enctype|hreflang|http-equiv|lang|language|media|method|multiple|readonly|rel|rev|scope|selected|shape|target|type|valign)$/;

function satisfies(actual: string, operator: string, wanted: string): boolean {
  switch (operator) {
    case '':
      return true;
    case '=':
      return actual === wanted;
    case '|=':
      return actual === wanted || actual.startsWith(`${wanted}-`);
    case '~=':
      return /^\S+$/.test(wanted) && hasToken(actual, wanted);
    case '^=':
      return wanted !== '' && actual.startsWith(wanted);
    case '$=':
      return wanted !== '' && actual.endsWith(wanted);
    default:
      return wanted !== '' && actual.includes(wanted);
  }
}

/** In an HTML document, SVG's names such as `viewBox` match in any case too. */
const foreignAttribute = (element: DomElement, lowerName: string) =>
  element.namespace === SVG_NS && element.document.isHtml
    ? element.attributes.find(({ name }) => name.toLowerCase() === lowerName)?.value
    : undefined;

export function attributeTest(
  name: string,
  anyNamespace: boolean,
  operator: string,
  value: string,
  flag: string,
): Test {
  const lowerName = name.toLowerCase();
  const lowerValue = value.toLowerCase();
  const caseless = operator !== '' && flag === '' && CASELESS.test(lowerName);
  return (element) => {
    const wanted = name !== lowerName && isInHtml(element) ? lowerName : name;
    const actual = anyNamespace
      ? element.attributes.find((each) => attributeLocalName(each) === wanted)?.value
      : (getAttribute(element, wanted) ?? foreignAttribute(element, lowerName));
    if (actual == null) return false;
    return flag === 'i' || (caseless && isInHtml(element))
      ? satisfies(actual.toLowerCase(), operator, lowerValue)
      : satisfies(actual, operator, value);
  };
}
