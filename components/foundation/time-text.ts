/** `0:01.500`, or `1:00:01.500` from an hour on. */
export function formatTime(seconds: number, decimals = 3): string {
  const units = Math.round(seconds * 10 ** decimals);
  const whole = Math.floor(units / 10 ** decimals);
  const pad = (value: number, digits = 2): string => String(value).padStart(digits, '0');
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const fraction = decimals > 0 ? `.${pad(units % 10 ** decimals, decimals)}` : '';
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}${fraction}`;
}

/** `1 minute 2.5 seconds`, for screen readers. */
export function speakTime(seconds: number): string {
  const ms = Math.round(seconds * 1000);
  const parts = {
    hour: Math.floor(ms / 3_600_000),
    minute: Math.floor(ms / 60_000) % 60,
    second: (ms % 60_000) / 1000,
  };
  const spoken = Object.entries(parts)
    .filter(([, count]) => count > 0)
    .map(([unit, count]) => `${count} ${unit}${count === 1 ? '' : 's'}`);
  return spoken.join(' ') || '0 seconds';
}

/** Reads `1.5`, `1,5`, `0:01.5` or `1:00:01.5` as seconds. */
export function parseTime(text: string): number | undefined {
  const parts = text.trim().replace(/\s*s$/i, '').replace(',', '.').split(':');
  const seconds = parts.pop()!;
  const wellFormed =
    /^(\d+\.?\d*|\.\d+)$/.test(seconds) && parts.every((part) => /^\d+$/.test(part));
  if (!wellFormed || parts.length > 2) return undefined;
  return [...parts, seconds].reduce((total, part) => total * 60 + Number(part), 0);
}

/** Rounds down, so that it shows 100 % only when the work is done. */
export const formatPercent = (fraction: number): string => `${Math.floor(fraction * 100)} %`;
