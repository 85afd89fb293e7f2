// The `on…` properties, spelled out so that no page must join their names. As on a desktop, none is for touch.
export const GLOBAL_HANDLERS = (
  'onabort onanimationcancel ongotpointercapture onlostpointercapture onwebkitanimationend onwebkittransitionend ' +
  'onanimationend onanimationiteration onanimationstart onauxclick onbeforeinput onbeforetoggle onblur oncancel ' +
  'oncanplay oncanplaythrough onchange onclick onclose oncontextmenu oncopy oncut ondblclick ondrag ondragend ' +
  'ondragenter ondragleave ondragover ondragstart ondrop ondurationchange onemptied onended onerror onfocus ' +
  'onformdata oninput oninvalid onkeydown onkeypress onkeyup onload onloadeddata onloadedmetadata onloadstart ' +
  'onmousedown onmouseenter onmouseleave onmousemove onmouseout onmouseover onmouseup onmousewheel onpaste onpause ' +
  'onplay onplaying onpointercancel onpointerdown onpointerenter onpointerleave onpointermove onpointerout ' +
  'onpointerover onpointerup onprogress onratechange onreset onresize onscroll onscrollend onseeked onseeking ' +
  'onselect onselectionchange onselectstart onslotchange onstalled onsubmit onsuspend ontimeupdate ontoggle ' +
  'ontransitioncancel ontransitionend ontransitionrun ontransitionstart onvolumechange onwaiting onwheel'
).split(' ');

export const WINDOW_HANDLERS = (
  'onafterprint onbeforeprint onbeforeunload onhashchange onlanguagechange onmessage onmessageerror onoffline ' +
  'ononline onpagehide onpageshow onpopstate onrejectionhandled onstorage onunhandledrejection onunload'
).split(' ');

/** On `<body>` and `<frameset>`, these stand for the window's handlers. */
export const BODY_HANDLERS = ['onblur', 'onerror', 'onfocus', 'onload', 'onresize', 'onscroll', ...WINDOW_HANDLERS];

const ATTRIBUTE_ONLY = /^(?:focus(?:in|out)|touch(?:start|move|end|cancel))$/;

export const hasHandlerAttribute = (type: string): boolean =>
  GLOBAL_HANDLERS.includes(`on${type}`) || ATTRIBUTE_ONLY.test(type);
