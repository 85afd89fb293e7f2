// Which form a control belongs to, and which control a label.
import { getAttribute, hasAttribute } from '../../dom/tree/attributes.ts';
import { elementById } from '../../dom/tree/ids.ts';
import { attributeKey, lookUp } from '../../dom/tree/lookup.ts';
import { attachment, type DomDocument, type DomElement, type DomNode, HTML_NS, isTag } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import {
  ancestorTag,
  contains,
  firstDescendant,
  lineage,
  parentElement,
  rootOf,
  treeOrder,
} from '../../dom/tree/walk.ts';
import { controlType } from './state.ts';

/** Old pages open a form between a table's rows. The parser leaves it empty, yet the controls after it are its own. */
const formsInTables = attachment((_: DomDocument) => new Set<DomElement>());

let movesInTables = 0;

/** For a form that has been connected or disconnected. */
export function noteForm(form: DomElement): void {
  const forms = formsInTables(form.document);
  if (/^(?:table|tbody|thead|tfoot|tr)$/.test(parentElement(form)?.localName ?? '')) forms.add(form);
  if (forms.has(form)) movesInTables++;
}

/** It changes whenever the form may have won or lost a control that has itself stayed as it was. */
export function claimsOf(form: DomElement): string {
  if (!form.connected) return formsInTables(form.document).size > 0 ? `apart ${versions.controls}` : '';
  const id = getAttribute(form, 'id') ?? '';
  return `${movesInTables} ${elementById(rootOf(form), id) === form ? id : ''}`;
}

function formAround(control: DomElement): DomElement | null {
  const isAround = (form: DomElement) =>
    contains(ancestorTag(form, 'table') ?? form, control) && treeOrder(form, control) < 0;
  return ancestorTag(control, 'form') ?? [...formsInTables(control.document)].findLast(isAround) ?? null;
}

export function formOwner(control: DomElement): DomElement | null {
  const id = control.connected ? getAttribute(control, 'form') : null;
  if (id === null) return formAround(control);
  const form = elementById(rootOf(control), id);
  return isTag(form, 'form') ? form : null;
}

export const isListed = (element: DomElement): boolean =>
  element.namespace === HTML_NS &&
  (/^(?:button|fieldset|input|object|output|select|textarea)$/.test(element.localName) ||
    !!element.custom?.definition.formAssociated);

const isLabelable = (element: DomElement) =>
  (isListed(element) || isTag(element, 'meter') || isTag(element, 'progress')) &&
  !/^(?:hidden|fieldset|object)$/.test(controlType(element));

export function labelledControl(label: DomElement): DomElement | null {
  const id = getAttribute(label, 'for');
  const control = id === null ? firstDescendant(label, isLabelable) : elementById(rootOf(label), id);
  return control && isLabelable(control) ? control : null;
}

export function labelsOf(control: DomElement): DomElement[] {
  const isOwn = (label: DomNode) => isTag(label, 'label') && labelledControl(label as DomElement) === control;
  const id = getAttribute(control, 'id');
  const named =
    id === null
      ? []
      : lookUp(rootOf(control), attributeKey('for', id), (each) => hasAttribute(each, 'for') && isOwn(each));
  const around = lineage(control).filter(isOwn) as DomElement[];
  return [...new Set([...named, ...around])].sort(treeOrder);
}

export function radioGroup(radio: DomElement): DomElement[] {
  const name = getAttribute(radio, 'name');
  if (!name || radio.parent === null) return [radio];
  const form = formOwner(radio);
  return lookUp(
    rootOf(radio),
    attributeKey('name', name),
    (each) => getAttribute(each, 'name') === name && controlType(each) === 'radio' && formOwner(each) === form,
  );
}
