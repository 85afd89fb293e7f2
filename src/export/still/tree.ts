import type { DefaultTreeAdapterTypes as Tree } from 'parse5';

export const attribute = (element: Tree.Element, name: string): string | undefined =>
  element.attrs.find((one) => one.name === name)?.value;

/** Without a value, it takes the attribute away. */
export function setValue(element: Tree.Element, name: string, value?: string): void {
  element.attrs = element.attrs.filter((one) => one.name !== name);
  if (value !== undefined) element.attrs.push({ name, value });
}

export const childNamed = (parent: Tree.ParentNode | undefined, name: string) =>
  parent?.childNodes.find((node) => node.nodeName === name) as Tree.Element | undefined;
