import { get, set } from 'idb-keyval';
import { RESOLUTIONS } from '../../core/take-size.js';

/** What each of the dialog's lists offers. */
export const OFFERS = {
  mode: ['take', 'movie'],
  resolution: RESOLUTIONS,
  fps: [30, 60],
  format: ['mp4', 'mkv', 'png'],
  movieFps: [23.976, 24, 25, 29.97, 30, 48, 50, 59.94, 60, 120],
  samples: [1, 4, 8, 16, 32, 64],
  shutterAngle: [0, 45, 90, 180, 270, 360],
} as const;

export type ListName = keyof typeof OFFERS;
type ListChoices = { [Name in ListName]: (typeof OFFERS)[Name][number] };
export type SwitchName = 'pointer' | 'sound' | 'microphone' | 'convert' | 'import';

/** What the dialog asks and remembers. */
export type Choices = ListChoices & Record<SwitchName, boolean>;

export const DEFAULT_CHOICES: Choices = {
  mode: 'take',
  resolution: 'source',
  fps: 60,
  format: 'mp4',
  movieFps: 24,
  samples: 8,
  shutterAngle: 0,
  pointer: false,
  sound: true,
  microphone: false,
  convert: true,
  import: true,
};

const KEY = 'framewell-recorder-choices';

/** The user's last choices. A stored value that is no longer valid is replaced by its default. */
export async function rememberedChoices(): Promise<Choices> {
  const stored = (await get<object>(KEY).catch(() => undefined)) ?? {};
  const offered = ([name, value]: [string, unknown]): boolean =>
    (OFFERS as Record<string, readonly unknown[]>)[name]?.includes(value) ??
    typeof value === typeof DEFAULT_CHOICES[name as keyof Choices];
  return { ...DEFAULT_CHOICES, ...Object.fromEntries(Object.entries(stored).filter(offered)) };
}

/** If storage fails, the choices are simply not remembered. */
export function remember(choices: Choices): void {
  set(KEY, { version: 1, ...choices }).catch(() => {});
}
