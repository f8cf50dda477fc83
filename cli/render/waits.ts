// Runs in the page, and tracks which of the scene's promises the render is waiting for.

import type { Scene } from 'framewell';

export interface Wait {
  what: string;
  seconds: number;
}

const waits = new Set<{ what: string; since: number }>();

export function longestWait(): Wait | undefined {
  const [wait] = waits;
  return wait && { what: wait.what, seconds: (performance.now() - wait.since) / 1000 };
}

/** Returns `result`. If it is a promise, it is tracked as a wait for `what` until it settles. */
export function waitingFor<T>(what: string, result: T): T {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function') return result;
  const wait = { what, since: performance.now() };
  waits.add(wait);
  return Promise.resolve(result).finally(() => waits.delete(wait)) as T;
}

/** Wraps a scene so that every promise that its methods return is tracked. */
export function watched(scene: Scene): Scene {
  return new Proxy({} as Scene, {
    has: (_, name) => name in scene,
    get(_, name: keyof Scene) {
      const member: unknown = Reflect.get(scene, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]) =>
        waitingFor(`the scene's ${name}()`, Reflect.apply(member, scene, args) as unknown);
    },
  });
}
