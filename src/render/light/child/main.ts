// A sandbox process. It holds several pages, and runs each until it settles or must wait for the network.
import process from 'node:process';
import { compileBundle } from './bundles.ts';
import { harden } from './harden.ts';
import { runningPage, SandboxPage } from './page.ts';
import { announce, receive, send } from './pipe.ts';
import { isSweepDue, sweep } from './sweep.ts';

const pages = new Map<number, SandboxPage>();
/** Since the last sweep. The garbage of a page that is still open dies young. */
let hasClosedPages = false;

function serve(): void {
  const woken = new Set<SandboxPage>();
  for (const delivery of receive()) {
    const { message } = delivery;
    if (message.type === 'open') pages.set(message.page, new SandboxPage(message.page, message.timeoutMs));
    const page = pages.get(message.page);
    if (!page) continue;
    if (message.type === 'close') {
      pages.delete(message.page);
      woken.delete(page);
      hasClosedPages = true;
    } else {
      page.inbox.push(delivery);
      woken.add(page);
    }
  }
  for (const page of woken) {
    if (hasClosedPages && isSweepDue()) {
      hasClosedPages = false;
      announce(0);
      sweep();
    }
    page.run();
  }
  // Node frees dead contexts only as its own loop turns.
  setImmediate(serve);
}

// Windows sends Ctrl-C to every process on the console. The crawler decides when this one ends.
process.on('SIGINT', () => {});
process.on('unhandledRejection', (reason, promise) => runningPage()?.rejected(promise, reason));
process.on('rejectionHandled', () => {});
harden();
compileBundle('realm');
send({ type: 'ready', pid: process.pid });
setImmediate(serve);
