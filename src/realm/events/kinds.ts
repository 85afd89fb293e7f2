// The interfaces that extend Event. Each is its parent, its properties' defaults and perhaps an old `init…` method.

import { keysOf, own } from '../idl/binding.ts';
import { fail } from '../idl/exception.ts';
import { accessor, define, interfaceOf, method, numbered } from '../idl/interface.ts';
import { dictionary, type Fields } from '../idl/plain.ts';
import { objectOf } from './dispatch.ts';
import { constructEvent, initEvent } from './event.ts';
import type { EventState } from './state.ts';

interface Kind {
  parent?: string;
  defaults: Fields;
  /** What its `init…` method takes after the type, `bubbles` and `cancelable`. */
  initOrder?: string;
  constants?: Record<string, number>;
  members?: object;
}

const fieldsOf = (event: object) => own<EventState>(event).fields;
const isLeaving = (event: object) => /^mouse(?:out|leave)$/.test(own<EventState>(event).type);
const keys = () => ({ ctrlKey: false, shiftKey: false, altKey: false, metaKey: false });

function getModifierState(this: object, key: string): boolean {
  return !!fieldsOf(this)[key === 'Control' ? 'ctrlKey' : `${key}Key`.replace(/^./, (first) => first.toLowerCase())];
}

const KINDS: Record<string, () => Kind> = {
  CustomEvent: () => ({ defaults: { detail: null }, initOrder: 'detail' }),
  UIEvent: () => ({ defaults: { view: null, detail: 0, which: 0 }, initOrder: 'view detail' }),
  FocusEvent: () => ({ parent: 'UIEvent', defaults: { relatedTarget: null } }),
  MouseEvent: () => ({
    parent: 'UIEvent',
    defaults: {
      screenX: 0,
      screenY: 0,
      clientX: 0,
      clientY: 0,
      movementX: 0,
      movementY: 0,
      button: 0,
      buttons: 0,
      relatedTarget: null,
      ...keys(),
    },
    initOrder: 'view detail screenX screenY clientX clientY ctrlKey altKey shiftKey metaKey button relatedTarget',
    members: pointerPosition({
      getModifierState,
      get fromElement() {
        return (isLeaving(this) ? objectOf(own<EventState>(this).target) : fieldsOf(this).relatedTarget) ?? null;
      },
      get toElement() {
        return (isLeaving(this) ? fieldsOf(this).relatedTarget : objectOf(own<EventState>(this).target)) ?? null;
      },
      get which() {
        return Number(fieldsOf(this).button ?? 0) + 1;
      },
    }),
  }),
  PointerEvent: () => ({
    parent: 'MouseEvent',
    defaults: {
      pointerId: 0,
      width: 1,
      height: 1,
      pressure: 0,
      tiltX: 0,
      tiltY: 0,
      twist: 0,
      pointerType: '',
      isPrimary: false,
    },
    members: { getCoalescedEvents: () => [] },
  }),
  WheelEvent: () => ({
    parent: 'MouseEvent',
    defaults: { deltaX: 0, deltaY: 0, deltaZ: 0, deltaMode: 0 },
    constants: numbered('DOM_DELTA_PIXEL DOM_DELTA_LINE DOM_DELTA_PAGE'),
  }),
  DragEvent: () => ({ parent: 'MouseEvent', defaults: { dataTransfer: null } }),
  KeyboardEvent: () => ({
    parent: 'UIEvent',
    defaults: { key: '', code: '', location: 0, repeat: false, isComposing: false, charCode: 0, keyCode: 0, ...keys() },
    initOrder: 'view key location ctrlKey altKey shiftKey metaKey',
    constants: numbered(
      'DOM_KEY_LOCATION_STANDARD DOM_KEY_LOCATION_LEFT DOM_KEY_LOCATION_RIGHT DOM_KEY_LOCATION_NUMPAD',
    ),
    members: {
      getModifierState,
      get which() {
        return fieldsOf(this).which || fieldsOf(this).keyCode || 0;
      },
    },
  }),
  InputEvent: () => ({
    parent: 'UIEvent',
    defaults: { data: null, inputType: '', isComposing: false, dataTransfer: null },
    members: { getTargetRanges: () => [] },
  }),
  CompositionEvent: () => ({ parent: 'UIEvent', defaults: { data: '' }, initOrder: 'view data' }),
  TextEvent: () => ({ parent: 'UIEvent', defaults: { data: '' }, initOrder: 'view data' }),
  TouchEvent: () => ({
    parent: 'UIEvent',
    defaults: { touches: [], targetTouches: [], changedTouches: [], ...keys() },
  }),
  ProgressEvent: () => ({ defaults: { lengthComputable: false, loaded: 0, total: 0 } }),
  MessageEvent: () => ({
    defaults: { data: null, origin: '', lastEventId: '', source: null, ports: [] },
    initOrder: 'data origin lastEventId source ports',
  }),
  ErrorEvent: () => ({ defaults: { message: '', filename: '', lineno: 0, colno: 0, error: undefined } }),
  PromiseRejectionEvent: () => ({ defaults: { promise: undefined, reason: undefined } }),
  PopStateEvent: () => ({ defaults: { state: null, hasUAVisualTransition: false } }),
  HashChangeEvent: () => ({ defaults: { oldURL: '', newURL: '' } }),
  PageTransitionEvent: () => ({ defaults: { persisted: false } }),
  BeforeUnloadEvent: () => ({ defaults: {} }),
  StorageEvent: () => ({
    defaults: { key: null, oldValue: null, newValue: null, url: '', storageArea: null },
    initOrder: 'key oldValue newValue url storageArea',
  }),
  CloseEvent: () => ({ defaults: { wasClean: false, code: 0, reason: '' } }),
  SubmitEvent: () => ({ defaults: { submitter: null } }),
  FormDataEvent: () => ({ defaults: { formData: null } }),
  ToggleEvent: () => ({ defaults: { oldState: '', newState: '' } }),
  ClipboardEvent: () => ({ defaults: { clipboardData: null } }),
  AnimationEvent: () => ({ defaults: { animationName: '', elapsedTime: 0, pseudoElement: '' } }),
  TransitionEvent: () => ({ defaults: { propertyName: '', elapsedTime: 0, pseudoElement: '' } }),
  AnimationPlaybackEvent: () => ({ defaults: { currentTime: null, timelineTime: null } }),
  MediaQueryListEvent: () => ({ defaults: { media: '', matches: false } }),
};

/** Nothing is scrolled or offset, so every frame of reference agrees with the viewport's. */
function pointerPosition(members: object): object {
  for (const name of ['x', 'y', 'pageX', 'pageY', 'offsetX', 'offsetY', 'layerX', 'layerY']) {
    accessor(members, name, function () {
      return fieldsOf(this)[`client${name.slice(-1).toUpperCase()}`] ?? 0;
    });
  }
  return members;
}

function convert(value: unknown, fallback: unknown): unknown {
  if (value === undefined) return fallback;
  if (typeof fallback === 'boolean') return !!value;
  if (typeof fallback === 'number') return Number(value);
  return typeof fallback === 'string' ? `${value}` : value;
}

function readFields(name: string, init: Fields): Fields {
  const fields: Fields = {};
  for (let kind = KINDS[name]?.(); kind; kind = kind.parent ? KINDS[kind.parent]?.() : undefined) {
    for (const key of Object.keys(kind.defaults)) fields[key] = convert(init[key], kind.defaults[key]);
  }
  return fields;
}

for (const name of keysOf(KINDS)) {
  define(name, () => {
    const { parent = 'Event', defaults, initOrder, constants = {}, members = {} } = (KINDS[name] as () => Kind)();
    for (const key of Object.keys(defaults)) {
      accessor(members, key, function () {
        const value = fieldsOf(this)[key];
        return value === undefined ? defaults[key] : value;
      });
    }
    if (initOrder) {
      method(members, `init${name}`, function (...values: unknown[]) {
        initEvent(own(this), values);
        initOrder.split(' ').forEach((key, index) => {
          fieldsOf(this)[key] = convert(values[index + 3], defaults[key]);
        });
      });
    }
    return {
      parent,
      constants,
      members,
      construct: (values, prototype) =>
        constructEvent(name, values, prototype, readFields(name, dictionary(values[1]))),
    };
  });
}

const CREATABLE =
  /^(?:(?:html|svg)events|(?:ui|mouse)?events?|(?:beforeunload|composition|custom|drag|focus|hashchange|keyboard|message|storage|text|transition)event)$/;

/** `document.createEvent`. */
export function createEvent(alias: string): object {
  const wanted = alias.toLowerCase();
  if (!CREATABLE.test(wanted)) fail('NotSupportedError', `The provided event type ('${alias}') is invalid.`);
  const name = Object.keys(KINDS).find((kind) => kind.toLowerCase() === wanted.replace(/s$/, '')) ?? 'Event';
  const event = constructEvent(name, [''], interfaceOf(name).prototype, {});
  own<EventState>(event).initialized = false;
  return event;
}
