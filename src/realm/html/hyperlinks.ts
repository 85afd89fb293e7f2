// https://html.spec.whatwg.org/multipage/links.html#api-for-a-and-area-elements

import { environment, type UrlParts } from '../dom/environment.ts';
import { getAttribute, hasAttribute, setAttribute } from '../dom/tree/attributes.ts';
import { resolveUrl } from '../dom/tree/base-url.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import { replaceWithText } from '../dom/tree/mutate.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { textContent } from '../dom/tree/walk.ts';
import { URL_PARTS } from '../host.ts';
import { own } from '../idl/binding.ts';
import { accessor, method } from '../idl/interface.ts';
import { defineElement } from './define.ts';
import { urlAttribute } from './reflect.ts';

function urlOf(link: DomElement): UrlParts | undefined {
  const href = getAttribute(link, 'href') ?? getAttribute(link, 'xlink:href');
  return href === null ? undefined : resolveUrl(link, href);
}

function addUrlParts(prototype: object): void {
  for (const part of URL_PARTS) {
    if (part === 'href') continue;
    function write(this: object, value: unknown) {
      const url = urlOf(own(this));
      if (url) setAttribute(own(this), 'href', environment.setUrlPart(url.href, part, `${value}`));
    }
    accessor(
      prototype,
      part,
      function () {
        return urlOf(own(this))?.[part] ?? (part === 'protocol' ? ':' : '');
      },
      part === 'origin' ? undefined : write,
    );
  }
  method(prototype, 'toString', function () {
    return urlAttribute(own(this), 'href');
  });
}

const SHARED = 'target download ping rel referrerPolicy coords shape';
const hyperlink = { urls: 'href', tokens: 'relList=rel', finish: addUrlParts };

defineElement('Area', 'area', () => ({ ...hyperlink, strings: `${SHARED} alt` }));
defineElement('Anchor', 'a', () => ({
  ...hyperlink,
  strings: `${SHARED} hreflang type name rev charset`,
  members: {
    get text() {
      return textContent(own(this));
    },
    set text(text: unknown) {
      replaceWithText(own(this), `${text}`);
    },
  },
}));

function activate(link: DomElement): void {
  const url = urlOf(link);
  if (url)
    environment.followLink(
      link,
      url.href,
      hasAttribute(link, 'download') ? '_blank' : (getAttribute(link, 'target') ?? ''),
    );
}

behaviours.set('a', { activate, inSvg: true });
behaviours.set('area', { activate });
