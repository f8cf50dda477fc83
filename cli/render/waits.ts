// In the page: what of the scene's own code the render is waiting for.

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

/** Gives `result` back, and notes `what` for as long as that is a promise which has not settled. */
export function waitingFor<T>(what: string, result: T): T {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then !== 'function') return result;
  const wait = { what, since: performance.now() };
  waits.add(wait);
  return Promise.resolve(result).finally(() => waits.delete(wait)) as T;
}

/** The same scene, with each call of its functions noted. */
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
