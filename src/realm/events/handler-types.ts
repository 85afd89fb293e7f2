// The event types that have an `on…` property. Those of touch screens are left out, as on a desktop.
export const GLOBAL_HANDLERS = (
  'abort animationcancel gotpointercapture lostpointercapture webkitanimationend webkittransitionend ' +
  'animationend animationiteration animationstart auxclick beforeinput beforetoggle blur cancel canplay ' +
  'canplaythrough change click close contextmenu copy cut dblclick drag dragend dragenter dragleave dragover ' +
  'dragstart drop durationchange emptied ended error focus formdata input invalid keydown keypress keyup load ' +
  'loadeddata loadedmetadata loadstart mousedown mouseenter mouseleave mousemove mouseout mouseover mouseup ' +
  'mousewheel paste pause play playing pointercancel pointerdown pointerenter pointerleave pointermove pointerout ' +
  'pointerover pointerup progress ratechange reset resize scroll scrollend seeked seeking select selectionchange ' +
  'selectstart slotchange stalled submit suspend timeupdate toggle transitioncancel transitionend transitionrun ' +
  'transitionstart volumechange waiting wheel'
).split(' ');

export const WINDOW_HANDLERS = (
  'afterprint beforeprint beforeunload hashchange languagechange message messageerror offline online pagehide ' +
  'pageshow popstate rejectionhandled storage unhandledrejection unload'
).split(' ');

/** On `<body>` and `<frameset>`, these stand for the window's handlers. */
export const BODY_HANDLERS = ['blur', 'error', 'focus', 'load', 'resize', 'scroll', ...WINDOW_HANDLERS];

const ATTRIBUTE_ONLY = /^(?:focus(?:in|out)|touch(?:start|move|end|cancel))$/;

export const hasHandlerAttribute = (type: string): boolean =>
  GLOBAL_HANDLERS.includes(type) || ATTRIBUTE_ONLY.test(type);
