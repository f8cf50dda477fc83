/** A log entry as data. A job's entry also has `id`, `name`, `outcome`, `seconds` and, on failure, `error`. */
export interface LogFields extends Record<string, unknown> {
  /** Whether the entry reports a failure. */
  level: 'info' | 'error';
}

/** Receives each log entry, both as a line for people to read and as fields for programs. */
export type Log = (line: string, fields: LogFields) => void;

export const printLine: Log = (line) => console.log(line);

/** Quotes text for the log, with line breaks and terminal control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
}
