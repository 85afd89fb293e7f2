// Interfaces that pages name in passing, to test a value or to patch a prototype, and that do nothing here.
import { create } from '../idl/binding.ts';
import { define, inertMethods } from '../idl/interface.ts';

const NAMED_ONLY =
  `DOMStringList Plugin PluginArray MimeType MimeTypeArray PerformanceEntry PerformanceMark PerformanceMeasure
  PerformanceResourceTiming PerformanceNavigationTiming PerformanceTiming TimeRanges TextTrack TextTrackList MediaError
  TextMetrics FontFaceSet VisualViewport Touch TouchList CSSAnimation CSSTransition CSSLayerStatementRule CSSPropertyRule
  CSSNamespaceRule SVGAnimatedLength SVGNumber SVGTransformList`.split(/\s+/);
for (const name of NAMED_ONLY) define(name, () => ({}));

const holding = (fields: (values: unknown[]) => object, methods: string) => ({
  construct: (values: unknown[], prototype: object) => Object.assign(create(prototype), fields(values)),
  finish: (prototype: object) => inertMethods(prototype, methods),
});

define('DataTransfer', () => holding(() => ({ files: [], items: [], types: [] }), 'getData setData clearData'));
define('VTTCue', () => holding(([startTime, endTime, text]) => ({ startTime, endTime, text }), 'addEventListener'));
define('Notification', () => ({
  ...holding(([title]) => ({ title }), 'close addEventListener'),
  statics: { permission: 'denied', requestPermission: async () => 'denied' },
}));
