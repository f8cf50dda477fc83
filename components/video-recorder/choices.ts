import { get, set } from 'idb-keyval';
import { RESOLUTIONS, type Resolution } from '../../runtime/record/take-size.js';

/** What the dialog asks, less the name. */
export interface Choices {
  resolution: Resolution;
  fps: 30 | 60;
  pointer: boolean;
  sound: boolean;
  microphone: boolean;
  convert: boolean;
  import: boolean;
}

export const DEFAULT_CHOICES: Choices = {
  resolution: 'source',
  fps: 60,
  pointer: false,
  sound: true,
  microphone: false,
  convert: true,
  import: true,
};

/** What each list offers. */
export const OFFERS = {
  resolution: RESOLUTIONS,
  fps: [30, 60],
} satisfies { [Name in keyof Choices]?: Choices[Name][] };

const KEY = 'framewell-recorder-choices';

/** The last choices, as far as they are still on offer. */
export async function rememberedChoices(): Promise<Choices> {
  const stored = (await get<object>(KEY).catch(() => undefined)) ?? {};
  const offered = ([name, value]: [string, unknown]): boolean =>
    (OFFERS as Record<string, unknown[]>)[name]?.includes(value) ??
    typeof value === typeof DEFAULT_CHOICES[name as keyof Choices];
  return { ...DEFAULT_CHOICES, ...Object.fromEntries(Object.entries(stored).filter(offered)) };
}

/** Storage that fails only forgets. */
export function remember(choices: Choices): void {
  set(KEY, { version: 1, ...choices }).catch(() => {});
}
