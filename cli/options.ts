import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

/** Parses `500MB`, `2GB` or a number of bytes. */
export function byteCount(text: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmgt])?b?$/i.exec(text) ?? [];
  if (count) return Number(count) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0);
  throw new InvalidArgumentError('It must be a size such as 500MB.');
}

/** Parses an option that is given several times, or once with commas. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(',')
      .map((each) => each.trim())
      .filter(Boolean),
  ];
}
