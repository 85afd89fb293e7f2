// Runs in every frame before the page's own scripts. Nothing here is a guard: a page can undo all of it.
import { AGENT } from '../protocol.ts';
import { watchBackgroundWork } from './background.ts';
import { watchChanges } from './changes.ts';
import { installClock } from './clock.ts';
import { SLOW_RATE } from './limits.ts';
import { shareCookies, tagRequests } from './requests.ts';
import { noteAssignments, watchSlots } from './slots.ts';
import { replaceSockets } from './sockets.ts';
import { stayOnPage, takeNavigations } from './staying.ts';
import { step } from './step.ts';
import { installTimers, setRate } from './timers.ts';

// These would reach the network, cookies or other pages by ways of their own. Pages test for them before use.
for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport', 'SharedWorker', 'cookieStore']) {
  Reflect.deleteProperty(window, name);
}
Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
shareCookies();
tagRequests();
replaceSockets();

if (window === top && location.protocol !== 'about:') {
  // They belong to the tab, which has held other pages.
  sessionStorage.clear();
  window.name = '';
  installClock();
  installTimers();
  watchChanges();
  watchBackgroundWork();
  watchSlots();
  stayOnPage();
  Object.defineProperty(window, AGENT, {
    value: { step, noteAssignments, takeNavigations, slowDown: () => setRate(SLOW_RATE) },
  });
}
