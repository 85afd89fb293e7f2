import { environment } from '../dom/environment.ts';
import { type Behaviour, behaviours } from '../dom/tree/behaviour.ts';
import { wrap } from '../dom/wrap.ts';
import { own } from '../idl/binding.ts';
import { defineElement } from './define.ts';
import { noteName } from './named.ts';

const behaviour: Behaviour = {
  connected(frame) {
    noteName(frame);
    environment.frameReady(frame);
  },
  disconnected: (frame) => environment.frameRemoved(frame),
  attributeChanged(frame, name) {
    if (name === 'name') noteName(frame);
    else if (frame.connected && (name === 'src' || name === 'srcdoc')) environment.frameReady(frame);
  },
};

for (const tag of ['iframe', 'frame']) behaviours.set(tag, behaviour);

const contentMembers = {
  get contentWindow() {
    return environment.frameWindow(own(this));
  },
  get contentDocument() {
    return wrap(environment.frameDocument(own(this)));
  },
};

const SHARED = 'name scrolling frameBorder marginWidth marginHeight';

defineElement('Frame', 'frame', () => ({ strings: SHARED, urls: 'src', flags: 'noResize', mixins: [contentMembers] }));
defineElement('IFrame', 'iframe', () => ({
  strings: `${SHARED} srcdoc allow width height align referrerPolicy loading`,
  urls: 'src',
  flags: 'allowFullscreen',
  tokens: 'sandbox',
  mixins: [contentMembers],
}));
