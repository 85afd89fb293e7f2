// The browser and the screen that a page believes it has.

import { VIEWPORT } from '../dom/index.ts';
import { once } from '../idl/once.ts';
import { eventTarget, singleton } from '../runtime/globals.ts';
import { queueTask } from '../runtime/loop.ts';
import { settings } from '../runtime/scope.ts';

const emptyList = (name: string) =>
  singleton(name, {
    length: 0,
    item: () => null,
    namedItem: () => null,
    refresh() {},
    [Symbol.iterator]: () => [].values(),
  });

/** With a page's single process, a lock is free as soon as its last holder is done. */
function createLocks() {
  const queues = new Map<string, Promise<unknown>>();
  return {
    request(name: string, ...rest: unknown[]) {
      const callback = rest.at(-1) as (lock: object) => unknown;
      const result = Promise.resolve(queues.get(name)).then(() => callback({ name, mode: 'exclusive' }));
      queues.set(
        name,
        result.catch(() => {}),
      );
      return result;
    },
    query: async () => ({ held: [], pending: [] }),
  };
}

/** Sites that ask where the visitor is show their default place once they are refused. */
function refusePosition(_found: unknown, refused?: (error: object) => void): number {
  queueTask(() => refused?.({ code: 1, PERMISSION_DENIED: 1, message: 'User denied Geolocation' }));
  return 1;
}

export const navigator = once(() => {
  const { userAgent, locale } = settings;
  const language = locale.replace(/[,;].*/s, '').trim() || 'en-US';
  return singleton('Navigator', {
    userAgent,
    appCodeName: 'Mozilla',
    appName: 'Netscape',
    appVersion: userAgent.replace(/^Mozilla\//, ''),
    platform: 'Linux x86_64',
    product: 'Gecko',
    productSub: '20030107',
    vendor: 'Google Inc.',
    vendorSub: '',
    language,
    languages: Object.freeze([...new Set([language, language.replace(/-.*/, '')])]),
    onLine: true,
    cookieEnabled: true,
    doNotTrack: null,
    webdriver: false,
    pdfViewerEnabled: false,
    hardwareConcurrency: 2,
    maxTouchPoints: 0,
    plugins: emptyList('PluginArray'),
    mimeTypes: emptyList('MimeTypeArray'),
    javaEnabled: () => false,
    // Beacons only report on the visitor, so none is sent.
    sendBeacon: () => true,
    geolocation: { getCurrentPosition: refusePosition, watchPosition: refusePosition, clearWatch() {} },
    clipboard: { writeText: async () => {}, readText: async () => '', write: async () => {} },
    permissions: { query: async () => eventTarget('PermissionStatus', { state: 'denied' }) },
    storage: {
      estimate: async () => ({ quota: 2 ** 30, usage: 0 }),
      persist: async () => false,
      persisted: async () => false,
    },
    locks: createLocks(),
  });
});

export const screen = once(() => {
  const { width, height } = VIEWPORT;
  const orientation = eventTarget('ScreenOrientation', { type: 'landscape-primary', angle: 0 });
  const available = { availWidth: width, availHeight: height, availLeft: 0, availTop: 0 };
  return singleton('Screen', { width, height, ...available, colorDepth: 24, pixelDepth: 24, orientation });
});

export const visualViewport = once(() =>
  eventTarget('VisualViewport', { ...VIEWPORT, scale: 1, offsetLeft: 0, offsetTop: 0, pageLeft: 0, pageTop: 0 }),
);
