import { once } from '../idl/once.ts';
import { missingApis } from '../runtime/report.ts';

/** Globals that Chromium has, that content may depend on, and that the engine lacks. */
const WELL_KNOWN = `AudioContext OfflineAudioContext caches CacheStorage cookieStore
  createImageBitmap ImageBitmap WebGLRenderingContext WebGL2RenderingContext MediaSource
  MediaRecorder MediaStream RTCPeerConnection SharedWorker ServiceWorker speechSynthesis
  URLPattern WebTransport XSLTProcessor Highlight Temporal CryptoKey`;

const wellKnown = once(() => new Set(WELL_KNOWN.split(/\s+/)));

export function noteUnknownGlobal(name: string): void {
  if (wellKnown().has(name)) missingApis.add(name);
}
