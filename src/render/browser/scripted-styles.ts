// Notes the rules that no markup shows on the page's elements, as `realm/css/scripted-styles.ts` does in the light engine.

/** A sheet has been changed if its rules are not those that its text gives. */
export const NOTE_SCRIPTED_STYLES = `(() => {
  const ids = new Map();
  const textOf = (sheet, leftOut) => [...sheet.cssRules].filter((rule) => rule.type !== leftOut).map((rule) => rule.cssText).join('');
  const note = (element, name, value) => {
    if (value === null) element.removeAttribute(name);
    else if (element.getAttribute(name) !== value) element.setAttribute(name, value);
  };
  const rulesOf = ({ sheet, textContent }) => {
    if (sheet.disabled) return '';
    const parsed = new CSSStyleSheet();
    parsed.replaceSync(textContent);
    return textOf(parsed) === textOf(sheet, CSSRule.IMPORT_RULE) ? null : textOf(sheet);
  };
  const entryOf = (sheet) => (ids.has(sheet) ? [ids.get(sheet)] : [ids.set(sheet, ids.size).size - 1, textOf(sheet)]);
  const visit = (root, host) => {
    const sheets = root.adoptedStyleSheets.filter((sheet) => !sheet.disabled);
    note(host, 'data-nephila-adopted', sheets.length > 0 ? JSON.stringify(sheets.map(entryOf)) : null);
    for (const element of root.querySelectorAll('*')) {
      if (element.localName === 'style' && element.sheet) note(element, 'data-nephila-rules', rulesOf(element));
      if (element.shadowRoot) visit(element.shadowRoot, element);
    }
  };
  visit(document, document.documentElement);
})()`;
