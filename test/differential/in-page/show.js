// Turns any value into text that two engines should agree on.
function showNode(node) {
  if (node.nodeType === 1) return `<${node.nodeName}${node.getAttribute('id') ? `#${node.getAttribute('id')}` : ''}>`;
  return `${node.nodeName}${node.nodeValue === null ? '' : JSON.stringify(node.nodeValue)}`;
}

export function show(value, depth = 0) {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'function';
  if (Object(value) !== value) return String(value);
  if (value === window) return 'window';
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (depth > 4 || tag === 'Window') return tag;
  if (value instanceof Node) return showNode(value);
  if (value instanceof Error) return value.name;
  const inner = (item) => show(item, depth + 1);
  if (Symbol.iterator in value) return `${tag === 'Array' ? '' : tag}[${Array.from(value, inner).join(', ')}]`;
  if (tag !== 'Object') return tag;
  return `{${Object.entries(value).map(([key, item]) => `${key}: ${inner(item)}`)}}`;
}

/** What `act` returns, or the name of what it throws. */
export function attempt(act) {
  try {
    return show(act());
  } catch (error) {
    return `throws ${error.name}`;
  }
}

/** The value of an XPath expression, with a node-set as an array. */
export function xpath(expression, context, resolver = null) {
  const result = document.evaluate(expression, context, resolver);
  if (result.resultType < 4) return result[['numberValue', 'stringValue', 'booleanValue'][result.resultType - 1]];
  const nodes = document.evaluate(expression, context, resolver, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: nodes.snapshotLength }, (_, at) => nodes.snapshotItem(at));
}
