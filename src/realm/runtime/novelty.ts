import { contentVersion, type DomNode, getAttribute, isElement, isTag, isText } from '../dom/index.ts';
import { topFrame } from './scope.ts';

const seen = new Set<string>();
let mostTexts = 0;
let version = -1;

export function forgetShown(): void {
  seen.clear();
  mostTexts = 0;
  version = -1;
}

/**
 * Whether the page shows a text or a link that it has not shown at an earlier call, or more texts than ever.
 * Digits in text do not count, so a clock shows nothing new; nor does a carousel on its second round.
 */
export function showsSomethingNew(): boolean {
  if (version === contentVersion()) return false;
  version = contentVersion();
  const known = seen.size;
  let texts = 0;
  const pending: DomNode[] = [topFrame().document];
  for (let parent = pending.pop(); parent; parent = pending.pop()) {
    for (let node = parent.first; node; node = node.next) {
      if (isText(node)) {
        texts++;
        seen.add(node.data.replace(/\d+/g, ''));
      } else if (isElement(node) && !isTag(node, 'script') && !isTag(node, 'style')) {
        if (node.localName === 'a') seen.add(getAttribute(node, 'href') ?? '');
        if (node.shadow) pending.push(node.shadow);
        pending.push(node);
      }
    }
  }
  const grew = texts > mostTexts;
  if (grew) mostTexts = texts;
  return grew || seen.size > known;
}
