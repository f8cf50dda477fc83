import { FramewellError, messageOf, type ErrorCode } from '../../core/errors.js';

export type Fields = Record<string, unknown>;
export type Rule = [expected: string, holds: (value: unknown) => boolean];

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const numberThat = (expected: string, holds: (value: number) => boolean): Rule => [
  expected,
  (value) => Number.isFinite(value) && holds(value as number),
];
export const optional = ([expected, holds]: Rule): Rule => [
  expected,
  (value) => value === undefined || holds(value),
];

export const VERSION_1: Rule = ['1 (a later one needs a newer framewell)', (value) => value === 1];
export const TEXT: Rule = ['text', (value) => typeof value === 'string'];
export const ID: Rule = [
  'text that is not empty',
  (value) => typeof value === 'string' && value !== '',
];
export const FLAG: Rule = ['true or false', (value) => typeof value === 'boolean'];
export const LIST: Rule = ['a list', Array.isArray];
export const FRACTION = numberThat('a number from 0 to 1', (n) => n >= 0 && n <= 1);
export const SRC: Rule = [
  'a URL or library:<id>, and no blob: URL, which ends with its page',
  (value) => typeof value === 'string' && !/^\s*(blob:|$)/i.test(value),
];

/** Checks one kind of JSON that hosts store. Its errors name the first field that is wrong. */
export class JsonChecker {
  readonly #subject: string;
  readonly #code: ErrorCode;

  constructor(subject: string, code: ErrorCode) {
    this.#subject = subject;
    this.#code = code;
  }

  /** The object that `json` is, or is the text of. */
  root(json: unknown): Fields {
    return this.object('it', typeof json === 'string' ? this.#parse(json) : json);
  }

  object(path: string, value: unknown): Fields {
    if (isObject(value)) return value;
    throw this.wrong(path, 'an object', value);
  }

  fields<T>(data: Fields, rules: Partial<Record<keyof T, Rule>>, prefix: string): T {
    for (const [field, [expected, holds]] of Object.entries(rules as Record<string, Rule>)) {
      if (!holds(data[field])) throw this.wrong(prefix + field, expected, data[field]);
    }
    return data as T;
  }

  uniqueIds(path: string, entries: readonly { id: string }[]): void {
    const ids = new Set<string>();
    const again = entries.findIndex(({ id }) => ids.size === ids.add(id).size);
    if (again >= 0)
      throw this.wrong(`${path}[${again}].id`, 'unlike every other id', entries[again].id);
  }

  wrong(path: string, expected: string, value: unknown): FramewellError {
    const shown = typeof value === 'number' ? String(value) : JSON.stringify(value)?.slice(0, 60);
    const message = `The ${this.#subject} is not valid: ${path} must be ${expected}, but is ${shown ?? 'missing'}.`;
    return new FramewellError(this.#code, message);
  }

  #parse(text: string): unknown {
    try {
      // Trimming also removes the byte order mark that Windows editors write.
      return JSON.parse(text.trim());
    } catch (cause) {
      const message = `The ${this.#subject} is not JSON: ${messageOf(cause)}`;
      throw new FramewellError(this.#code, message, { cause });
    }
  }
}
