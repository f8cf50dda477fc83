/**
 * Ties an object's methods to it, so that they also work when it is wrapped in a Proxy, as Vue's
 * `reactive()` does. A private field cannot be reached through a Proxy.
 */
export function bindMethods<T extends object>(target: T, prototype: T): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === 'constructor' || typeof value !== 'function') continue;
    const bound = (target[name as keyof T] as () => unknown).bind(target);
    Object.defineProperty(target, name, { value: bound, writable: true, configurable: true });
  }
}
