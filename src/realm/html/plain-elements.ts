// Elements that do little more than reflect their attributes.
import { collection } from '../dom/api/collections.ts';
import { getAttribute, setAttribute } from '../dom/tree/attributes.ts';
import { behaviours } from '../dom/tree/behaviour.ts';
import { liveDescendants } from '../dom/tree/live.ts';
import { replaceWithText } from '../dom/tree/mutate.ts';
import type { DomElement } from '../dom/tree/nodes.ts';
import { childText } from '../dom/tree/walk.ts';
import { BODY_HANDLERS } from '../events/handler-types.ts';
import { defineHandlerProperties, handlerAttributeChanged, isWindowHandler, targetOf } from '../events/listeners.ts';
import { own } from '../idl/binding.ts';
import { accessor, inertMethods } from '../idl/interface.ts';
import { defineElement } from './define.ts';

const aligned = () => ({ strings: 'align' });

defineElement('Unknown', '');
defineElement('Html', 'html', () => ({ strings: 'version' }));
defineElement('Head', 'head');
defineElement('Base', 'base', () => ({ strings: 'target', urls: 'href' }));
defineElement('Meta', 'meta', () => ({ strings: 'name content media scheme httpEquiv=http-equiv' }));
defineElement('Div', 'div', aligned);
defineElement('Span', 'span');
defineElement('Paragraph', 'p', aligned);
defineElement('Heading', 'h1 h2 h3 h4 h5 h6', aligned);
defineElement('HR', 'hr', () => ({ strings: 'align color size width', flags: 'noShade' }));
defineElement('BR', 'br', () => ({ strings: 'clear' }));
defineElement('Pre', 'pre listing xmp');
defineElement('Quote', 'blockquote q', () => ({ urls: 'cite' }));
defineElement('Mod', 'ins del', () => ({ strings: 'dateTime', urls: 'cite' }));
defineElement('OList', 'ol', () => ({ strings: 'type', flags: 'reversed compact', numbers: { start: 1 } }));
defineElement('UList', 'ul', () => ({ strings: 'type', flags: 'compact' }));
defineElement('LI', 'li', () => ({ strings: 'type', numbers: { value: 0 } }));
defineElement('DList', 'dl');
defineElement('Menu', 'menu');
defineElement('Directory', 'dir');
defineElement('Data', 'data', () => ({ strings: 'value' }));
defineElement('Time', 'time', () => ({ strings: 'dateTime' }));
defineElement('Font', 'font', () => ({ strings: 'color face size' }));
defineElement('Picture', 'picture');
defineElement('Source', 'source', () => ({ strings: 'type srcset sizes media', urls: 'src' }));
defineElement('Track', 'track', () => ({ strings: 'kind srclang label', urls: 'src', flags: 'default' }));
defineElement('Param', 'param', () => ({ strings: 'name value type' }));
defineElement('Embed', 'embed', () => ({ strings: 'type width height name align', urls: 'src' }));
defineElement('Object', 'object', () => ({ strings: 'type width height name align', urls: 'data' }));
defineElement('Legend', 'legend', aligned);
defineElement('OptGroup', 'optgroup', () => ({ strings: 'label', flags: 'disabled' }));
defineElement('TableCaption', 'caption', aligned);
defineElement('TableCol', 'col colgroup', () => ({ strings: 'align vAlign width', numbers: { span: 1 } }));

export const textMembers = {
  get text() {
    return childText(own(this));
  },
  set text(text: unknown) {
    replaceWithText(own(this), `${text}`);
  },
};

defineElement('Title', 'title', () => ({ mixins: [textMembers] }));

defineElement('Map', 'map', () => ({
  strings: 'name',
  members: {
    get areas() {
      const isArea = (each: DomElement) => each.localName === 'area';
      return collection(own<DomElement>(this), 'areas', (map) => liveDescendants(map, 'elements', isArea));
    },
  },
}));
defineElement('Marquee', 'marquee', () => ({
  strings: 'behavior direction width height',
  numbers: { scrollAmount: 6, scrollDelay: 85 },
  finish: (prototype) => inertMethods(prototype, 'start stop'),
}));

const gauge = (defaults: Record<string, number>) => () => ({
  finish(prototype: object) {
    for (const [name, fallback] of Object.entries(defaults)) {
      accessor(
        prototype,
        name,
        function () {
          return Number.parseFloat(getAttribute(own(this), name) ?? '') || fallback;
        },
        function (value) {
          setAttribute(own(this), name, `${Number(value)}`);
        },
      );
    }
  },
});

defineElement('Progress', 'progress', gauge({ value: 0, max: 1 }));
defineElement('Meter', 'meter', gauge({ value: 0, min: 0, max: 1, low: 0, high: 1, optimum: 0.5 }));

function windowOf(body: object) {
  const { window } = own<DomElement>(body).document;
  return window && targetOf(window);
}

const forwardHandlers = (prototype: object) => defineHandlerProperties(prototype, BODY_HANDLERS, windowOf);

defineElement('Body', 'body', () => ({ strings: 'text link vLink aLink bgColor background', finish: forwardHandlers }));
defineElement('FrameSet', 'frameset', () => ({ strings: 'cols rows', finish: forwardHandlers }));

function handOverToWindow(body: DomElement): void {
  for (const { name, value } of body.attributes) {
    if (name.startsWith('on') && isWindowHandler(body, name.slice(2)))
      handlerAttributeChanged(body, name.slice(2), value);
  }
}

for (const tag of ['body', 'frameset']) behaviours.set(tag, { connected: handOverToWindow });
