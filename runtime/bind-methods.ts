/** Binds an object's methods, so that they reach its private fields even through a Proxy such as Vue's `reactive()`. */
export function bindMethods<T extends object>(target: T, prototype: T): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (name === 'constructor' || typeof value !== 'function') continue;
    const bound = (target[name as keyof T] as () => unknown).bind(target);
    Object.defineProperty(target, name, { value: bound, writable: true, configurable: true });
  }
}
