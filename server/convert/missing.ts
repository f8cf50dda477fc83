import { SLACK, type Span } from './damage.js';
import type { ConversionPlan } from './plan.js';
import { fraction, type Probe } from './probe.js';

const SPANS_NAMED = 3;
/** A longer stated duration is ignored, because a file that was written to a pipe may state any duration. */
const MAX_STATED_SECONDS = 86_400;

/** Tells the user what a converted video lacks. Returns undefined if nothing is missing. */
export function whatIsMissing(
  probe: Probe,
  plan: ConversionPlan,
  damage: Span[],
): string | undefined {
  const { duration } = plan.info;
  const merged = merge(damage.map(([from, to]) => [from - plan.origin, to - plan.origin]));
  // Ignore the very start: decoders drop the first packet or two of many intact files.
  const inside = merged.filter(([from, to]) => to > SLACK && from < duration - 2 * SLACK);
  const stated = statedLength(probe);
  const isShort = stated > duration + 2 * SLACK && stated < MAX_STATED_SECONDS;
  const endsBadly =
    merged.some(([from]) => from >= Math.max(SLACK, duration - 2 * SLACK)) || endsEarly(probe);

  const places = inside.slice(0, SPANS_NAMED).map(([from, to]) => {
    const [first, last] = [Math.max(0, from), Math.min(duration, to)].map(seconds);
    return to - from < 0.2 ? `at ${first}` : `from ${first} to ${last}`;
  });
  if (inside.length > SPANS_NAMED) places.push(`in ${inside.length - SPANS_NAMED} more places`);
  const sentences = [
    isShort &&
      `The file is cut off or damaged: only ${seconds(duration)} of ${seconds(stated)} could be read.`,
    !isShort && endsBadly && `The file is cut off or damaged after ${seconds(duration)}.`,
    places.length > 0 &&
      `Picture or audio is damaged or missing ${new Intl.ListFormat('en').format(places)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** The video track's duration according to the file's header, or NaN where that cannot be trusted. */
function statedLength({ format, video, videoPackets, duration, start, errorLog }: Probe): number {
  const frames = Number(video.nb_frames);
  // ffmpeg scales a truncated AVI's duration down to match the file's size, but leaves its frame count alone.
  if (format === 'avi') return frames * fraction(video.time_base);
  if (format.startsWith('mov')) return frames > videoPackets.length ? Number(video.duration) : NaN;
  // Matroska's duration covers all tracks, and counts from time 0.
  const isBroken = format.startsWith('matroska') && /prematurely|EBML/.test(errorLog);
  return format === 'flv' || isBroken ? duration - Math.max(0, start) : NaN;
}

function endsEarly({ format, video, duration, bytes, trailingBytes, errorLog }: Probe): boolean {
  // These formats end soon after their last packet, so many unread bytes mean that ffmpeg silently stopped at damage.
  const isStream =
    /^(asf|gif|mpeg|mpegts|ogg)$/.test(format) ||
    (format.startsWith('mov') && !video.nb_frames) ||
    (format.startsWith('matroska') && Number.isNaN(duration));
  const isPartlyRead = isStream && trailingBytes > Math.max(bytes / 10, 16_384);
  return isPartlyRead || /partial file|ended prematurely/.test(errorLog);
}

/** Joins spans that are less than a second apart. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && from < last[1] + 1) last[1] = Math.max(last[1], to);
    else merged.push([from, to]);
  }
  return merged;
}

function seconds(time: number): string {
  if (time < 100) return `${Number(time.toFixed(1))} s`;
  return `${Math.floor(Math.round(time) / 60)} min ${Math.round(time) % 60} s`;
}
