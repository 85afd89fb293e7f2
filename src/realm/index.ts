// The web platform for one page. This bundle is evaluated in the page's own context, before any of its scripts.
import { renewObservers } from './css/geometry/observers.ts';
import { scriptedStyles } from './css/scripted-styles.ts';
import { textStyles } from './css/text-styles.ts';
import { DomDocument, hasFolded, setEnvironment, snapshot } from './dom/index.ts';
import { environment } from './environment.ts';
import type { Connect, PageSettings } from './host.ts';
import { forgetRequests, respond } from './net/transport.ts';
import { loadDocument } from './parsing/document-parser.ts';
import { fillImportMeta, importModule } from './parsing/modules.ts';
import { connectHost } from './runtime/bridge.ts';
import { createError, reportError, reportRejection } from './runtime/errors.ts';
import { askExplorer } from './runtime/explorer.ts';
import { isInert } from './runtime/inert.ts';
import { queueTask, renewLoop } from './runtime/loop.ts';
import { renewReport, report } from './runtime/report.ts';
import { type Frame, settings, topFrame } from './runtime/scope.ts';
import { renewSettling } from './runtime/settle.ts';
import { stepOrWait } from './runtime/wait-for.ts';
import { openWindow } from './window/window.ts';

export const connect: Connect = (host) => {
  connectHost(host);
  setEnvironment(environment);
  let page: Frame;
  return {
    open(json, html) {
      Object.assign(settings, JSON.parse(json) as PageSettings);
      const document = new DomDocument('text/html', settings.url);
      document.encoding = settings.encoding.replace(/^(utf|gbk|iso|euc|koi|ibm).*/, (name) => name.toUpperCase());
      document.referrer = settings.referrer;
      page = openWindow(document, null);
      queueTask(() => loadDocument(page, html, settings.contentType));
    },
    renew(referrer) {
      page.document.referrer = referrer;
      for (const renew of [renewLoop, renewSettling, renewReport, forgetRequests, renewObservers]) renew();
    },
    step: stepOrWait,
    ask: askExplorer,
    respond,
    snapshot: () =>
      page.parser?.hasInput
        ? ''
        : snapshot(page.document, settings.keepsStyles ? scriptedStyles() : undefined) + textStyles(page.document),
    report: () => report(topFrame().document.url, hasFolded(page.document), isInert(page.document)),
    allocate: (length) => new Uint8Array(length),
    createError,
    uncaught: reportError,
    unhandledRejection: reportRejection,
    importModule,
    fillImportMeta,
    evaluated(failed, error) {
      if (failed) reportError(error);
    },
  };
};
