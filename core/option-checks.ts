import { badArgument } from './errors.js';

export function refuse(name: string, wanted: string, value: unknown): never {
  const given = typeof value === 'string' ? JSON.stringify(value) : String(value);
  throw badArgument(`${name} must be ${wanted}, not ${given}.`);
}

export function oneOf<T>(name: string, value: T, choices: readonly T[]): T {
  return choices.includes(value) ? value : refuse(name, `one of ${choices.join(', ')}`, value);
}

export function within(name: string, value: number, low: number, high: number): number {
  const wanted = high === Infinity ? `a number from ${low} up` : `a number from ${low} to ${high}`;
  return typeof value === 'number' && value >= low && value <= high
    ? value
    : refuse(name, wanted, value);
}

export function wholeWithin(name: string, value: number, low: number, high: number): number {
  return within(name, value, low, high) % 1 === 0 ? value : refuse(name, 'a whole number', value);
}
