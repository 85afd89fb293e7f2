// IntersectionObserver, for which all that is in the page is on screen, and ResizeObserver.
import { environment } from '../../dom/environment.ts';
import { stopMeasuring } from '../../dom/tree/measuring.ts';
import type { DomElement } from '../../dom/tree/nodes.ts';
import { versions } from '../../dom/tree/versions.ts';
import { elementArgument, wrap } from '../../dom/wrap.ts';
import { apply, bind, create, own } from '../../idl/binding.ts';
import { type Definition, define, instantiate } from '../../idl/interface.ts';
import { callbackArgument, definePlain, dictionary, type Fields } from '../../idl/plain.ts';
import { VIEWPORT } from '../syntax/conditions.ts';
import { boundsOf } from './members.ts';
import { observedSize } from './observed-size.ts';
import { makeRect } from './rect.ts';
import { innerSize, outerSize } from './sizes.ts';

const FRAME_MS = 16;
/** Long enough for a page that draws once for a batch of changes to have drawn. */
const AWAY_MS = 200;
/** A feed that loads more whenever its end shows would never stop. After this many arrivals it takes a scroll. */
const ROUNDS_ON_SCREEN = 10;

interface Kind {
  /** An element is reported whenever this changes. */
  stateOf(element: DomElement, reported: string | undefined): string;
  entry(element: DomElement, state: string): object;
}

interface Observer {
  kind: Kind;
  object: object;
  callback: (...values: unknown[]) => unknown;
  options: Fields;
  /** Each with the state that was last reported. */
  targets: Map<DomElement, string | undefined>;
}

const observers = new Set<Observer>();
let isScheduled = false;
let checkedVersion = -1;
/** While it is set, nothing is on screen. */
let isScrolledAway = false;
let roundsLeft = ROUNDS_ON_SCREEN;

function report(): void {
  isScheduled = false;
  checkedVersion = versions.styles + versions.content;
  let hasArrival = false;
  for (const observer of [...observers]) {
    const { kind, targets, callback, object } = observer;
    const entries: object[] = [];
    for (const [element, reported] of targets) {
      const state = kind.stateOf(element, reported);
      if (state === 'in' && reported !== 'in') hasArrival = true;
      if (state !== reported) entries.push(kind.entry(element, state));
      targets.set(element, state);
    }
    if (targets.size === 0) observers.delete(observer);
    try {
      if (entries.length > 0) apply(callback, object, [entries, object]);
    } catch (error) {
      environment.reportError(error);
    }
  }
  if (hasArrival) roundsLeft--;
}

function scheduleReport(): void {
  if (!isScheduled) environment.schedule(report, FRAME_MS);
  isScheduled = true;
}

/** To be called between tasks. */
export function updateObservers(): void {
  stopMeasuring();
  if (observers.size > 0 && checkedVersion !== versions.styles + versions.content) scheduleReport();
}

export function renewObservers(): void {
  roundsLeft = ROUNDS_ON_SCREEN;
}

/** Takes every observed element off screen and brings it back, as scrolling on through a longer page would. */
export function revisitObserved(): void {
  if (!watchesIntersections()) return;
  isScrolledAway = true;
  scheduleReport();
  environment.schedule(() => {
    isScrolledAway = false;
    roundsLeft = 1;
    report();
  }, AWAY_MS);
}

export const watchesIntersections = (): boolean =>
  [...observers].some(({ kind, targets }) => kind === INTERSECTION && targets.size > 0);

const observerOf = (kind: Kind, members: object = {}): Definition => ({
  construct([callback, options], prototype) {
    const object = create(prototype);
    return bind(object, {
      kind,
      object,
      callback: callbackArgument(callback),
      options: dictionary(options),
      targets: new Map(),
    } satisfies Observer);
  },
  members,
  mixins: [
    {
      observe(target: unknown) {
        const observer = own<Observer>(this);
        if (observer.targets.has(elementArgument(target))) return;
        observer.targets.set(elementArgument(target), undefined);
        observers.add(observer);
        scheduleReport();
      },
      unobserve(target: unknown) {
        own<Observer>(this).targets.delete(elementArgument(target));
      },
      disconnect() {
        own<Observer>(this).targets.clear();
      },
    },
  ],
});

const INTERSECTION: Kind = {
  stateOf: (element, reported) =>
    element.connected && !isScrolledAway && (reported === 'in' || roundsLeft > 0) ? 'in' : 'out',
  entry: (element, state) =>
    instantiate('IntersectionObserverEntry', {
      target: wrap(element),
      time: environment.now(),
      isIntersecting: state === 'in',
      intersectionRatio: state === 'in' ? 1 : 0,
      get rootBounds() {
        return makeRect(VIEWPORT.width, VIEWPORT.height);
      },
      get boundingClientRect() {
        return boundsOf(element);
      },
      get intersectionRect() {
        return state === 'in' ? boundsOf(element) : makeRect(0, 0);
      },
    }),
};

const optionsOf = (observer: object) => own<Observer>(observer).options;

definePlain(
  'IntersectionObserverEntry',
  'target time isIntersecting intersectionRatio rootBounds boundingClientRect intersectionRect',
);
define('IntersectionObserver', () =>
  observerOf(INTERSECTION, {
    get root() {
      return optionsOf(this).root ?? null;
    },
    get rootMargin() {
      return optionsOf(this).rootMargin ?? '0px 0px 0px 0px';
    },
    get thresholds() {
      return [optionsOf(this).threshold ?? 0]
        .flat()
        .map(Number)
        .sort((a, b) => a - b);
    },
    takeRecords: () => [],
  }),
);

const RESIZE: Kind = {
  stateOf: observedSize,
  entry(element) {
    const [width, height] = [innerSize(element, 'width'), innerSize(element, 'height')];
    const contentBoxSize = [{ inlineSize: width, blockSize: height }];
    return instantiate('ResizeObserverEntry', {
      target: wrap(element),
      contentRect: makeRect(width, height),
      borderBoxSize: [{ inlineSize: outerSize(element, 'width'), blockSize: outerSize(element, 'height') }],
      contentBoxSize,
      devicePixelContentBoxSize: contentBoxSize,
    });
  },
};

definePlain('ResizeObserverEntry', 'target contentRect borderBoxSize contentBoxSize devicePixelContentBoxSize');
define('ResizeObserver', () => observerOf(RESIZE));
