// Web Animations that change nothing and finish at once.
import { environment } from '../../dom/environment.ts';
import { fire } from '../../events/dispatch.ts';
import { EventTarget } from '../../events/event.ts';
import { defineHandlers } from '../../events/listeners.ts';
import { defineGlobal, exposeClass, inertMethods, interfaceOf } from '../../idl/interface.ts';

class KeyframeEffect {
  readonly target: unknown;

  constructor(target: unknown) {
    this.target = target;
  }

  getTiming = () => ({ duration: 0, delay: 0, iterations: 1 });
  getComputedTiming = () => ({ ...this.getTiming(), endTime: 0, activeDuration: 0, progress: 1 });
  getKeyframes = () => [];
}

class Animation extends EventTarget {
  id = '';
  effect: unknown;
  playState = 'idle';
  playbackRate = 1;
  currentTime = 0;
  startTime = null;
  pending = false;
  ready: Promise<object> = Promise.resolve(this);
  finished = this.ready;

  constructor(effect: unknown = null) {
    super();
    this.effect = effect;
  }

  play(): void {
    this.playState = 'running';
    this.finished = new Promise((resolve) => {
      environment.schedule(() => {
        if (this.playState === 'idle') return;
        this.playState = 'finished';
        resolve(this);
        fire(this, 'finish', {}, 'AnimationPlaybackEvent');
      });
    });
  }

  cancel(): void {
    this.playState = 'idle';
  }
}

defineGlobal('KeyframeEffect', (name) => {
  inertMethods(KeyframeEffect.prototype, 'updateTiming setKeyframes');
  return exposeClass(name, KeyframeEffect);
});

defineGlobal('Animation', (name) => {
  inertMethods(Animation.prototype, 'pause finish reverse persist commitStyles updatePlaybackRate');
  defineHandlers(Animation.prototype, ['finish', 'cancel', 'remove']);
  return exposeClass(name, Animation);
});

export const animationMembers = {
  animate() {
    interfaceOf('Animation');
    interfaceOf('KeyframeEffect');
    const animation = new Animation(new KeyframeEffect(this));
    animation.play();
    return animation;
  },
  getAnimations: () => [],
};
