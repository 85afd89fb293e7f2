// The elements that bring style sheets, and other uses of `<link>`.
import { exposeSheet } from '../css/api/sheet.ts';
import { removeOwnedSheet, Sheet, setOwnedSheet, sheetOwnedBy, sheetsChanged } from '../css/cascade/sheets.ts';
import { environment } from '../dom/environment.ts';
import { getAttribute, hasAttribute } from '../dom/tree/attributes.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import { tokensOf } from '../dom/tree/names.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { childText } from '../dom/tree/walk.ts';
import { fire, fireLater } from '../events/dispatch.ts';
import { hasListeners } from '../events/listeners.ts';
import { own } from '../idl/binding.ts';
import { defineElement } from './define.ts';
import { urlAttribute } from './reflect.ts';

function updateStyle(style: DomElement): void {
  if (!style.connected || !/^(?:text\/css)?$/i.test(getAttribute(style, 'type') ?? '')) return;
  setOwnedSheet(style, new Sheet(() => childText(style)));
}

behaviours.set('style', {
  inSvg: true,
  connected(style) {
    updateStyle(style);
    if (hasListeners(style, 'load')) fireLater(style, 'load');
  },
  childrenChanged: updateStyle,
  attributeChanged(style, name) {
    if (name === 'media') sheetsChanged(sheetOwnedBy(style));
  },
  disconnected: removeOwnedSheet,
});

function updateLink(link: DomElement): void {
  removeOwnedSheet(link);
  if (!link.connected || link.document.window === null || !getAttribute(link, 'href')) return;
  const kinds = tokensOf(getAttribute(link, 'rel')?.toLowerCase() ?? '');
  if (!kinds.includes('stylesheet')) {
    environment.linkReady(link);
    return;
  }
  if (hasAttribute(link, 'disabled')) return;
  const url = urlAttribute(link, 'href');
  const sheet = new Sheet(() => environment.readStyleSheet(url), url);
  sheet.disabled = kinds.includes('alternate');
  setOwnedSheet(link, sheet);
  environment.schedule(() => fire(link, 'load'));
}

behaviours.set('link', {
  connected: updateLink,
  disconnected: removeOwnedSheet,
  attributeChanged(link, name, value, old) {
    if (value !== old && (name === 'href' || name === 'rel' || name === 'disabled')) updateLink(link);
    else if (name === 'media') sheetsChanged(sheetOwnedBy(link));
  },
});

export const sheetOwnerMembers = {
  get sheet() {
    return exposeSheet(sheetOwnedBy(own(this)));
  },
};

defineElement('Style', 'style', () => ({
  strings: 'media type',
  mixins: [sheetOwnerMembers],
  members: {
    get disabled() {
      return sheetOwnedBy(own(this))?.disabled ?? false;
    },
    set disabled(value: unknown) {
      sheetOwnedBy(own(this))?.disable(!!value);
    },
  },
}));

defineElement('Link', 'link', () => ({
  strings: 'rel as media hreflang type integrity referrerPolicy charset target fetchPriority imageSrcset imageSizes',
  nullables: 'crossOrigin',
  urls: 'href',
  flags: 'disabled',
  tokens: 'relList=rel sizes',
  mixins: [sheetOwnerMembers],
}));
