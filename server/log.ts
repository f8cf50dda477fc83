export interface LogFields extends Record<string, unknown> {
  level: 'info' | 'error';
}

/** Gets one line for people, and the same as fields for programs. */
export type Log = (line: string, fields: LogFields) => void;

export const printLine: Log = (line) => console.log(line);

/** On one line, and with nothing in it that a terminal would act on. */
export function quoted(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (char) => `\\u{${char.codePointAt(0)!.toString(16)}}`,
  );
}
