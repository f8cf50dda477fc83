import { setTimeout as sleep } from 'node:timers/promises';
import { InvalidArgumentError } from 'commander';

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a whole number.');
}

/** `500MB`, `2GB` or a number of bytes. */
export function byteCount(text: string): number {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([kmgt])?b?$/i.exec(text) ?? [];
  if (count) return Number(count) * 1024 ** (unit ? 'kmgt'.indexOf(unit.toLowerCase()) + 1 : 0);
  throw new InvalidArgumentError('It must be a size such as 500MB.');
}

/** For an option that is given several times, or once with commas. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [
    ...earlier,
    ...text
      .split(',')
      .map((each) => each.trim())
      .filter(Boolean),
  ];
}

/** Ends the process once `closing` is done. A service that has hung gets a little longer than the `grace`. */
export async function exitAfter(closing: Promise<void>, grace = 0): Promise<never> {
  const closed = await Promise.race([closing.then(() => true), sleep((grace + 5) * 1000, false)]);
  // BullMQ and the S3 client go on calling a service that is away.
  process.exit(closed ? 0 : 1);
}
