// What is missing from a source that ffmpeg has complained about. A complaint alone proves nothing,
// since many whole files cause some, so the source is decoded to see what really comes out.

import { input, run } from './ffmpeg.js';
import type { Plan } from './plan.js';
import { fraction, type Packet, type Probe } from './probe.js';

export interface Decoded {
  time: number;
  /** The decoder made up a part of it. */
  concealed: boolean;
}

type Span = [start: number, end: number];

/** Headers and packets disagree by less than this in whole files. In seconds. */
const SLACK = 0.25;
/** ffprobe prints a frame's time to the microsecond. */
const ROUNDING = 1e-6;
const SPANS_NAMED = 3;

/** A sentence for the user, or undefined if nothing is missing. `guard` limits the decoder. */
export async function findDamage(
  source: string,
  probe: Probe,
  plan: Plan,
  guard: string[],
  signal?: AbortSignal,
): Promise<string | undefined> {
  const streams = [
    { index: probe.picture.index, packets: probe.pictures, delay: plan.delay },
    { index: probe.sound?.index, packets: probe.sounds, delay: 0 },
  ].map((stream) => ({ ...stream, frames: [] as Decoded[] }));
  const entries = 'frame=stream_index,best_effort_timestamp_time:log=message';
  const args = ['-of', 'compact', '-show_log', '32', '-show_entries', entries];
  let last: Decoded | undefined;
  await run('ffprobe', [...args, ...guard, ...input(source)], signal, (line) => {
    const [, index, time] =
      /stream_index=(\d+)\|best_effort_timestamp_time=([^|]*)/.exec(line) ?? [];
    const stream = streams.find((each) => each.index === Number(index));
    if (index) last = stream && { time: parseFloat(time) - stream.delay, concealed: false };
    if (stream) stream.frames.push(last!);
    if (last && /message=.*(concealing|damaged)/.test(line)) last.concealed = true;
  });
  const spans = streams.flatMap(({ packets, frames }) => damagedSpans(packets, frames));
  return describeDamage(probe, plan, spans);
}

/** Where a stream's decoded frames are missing or concealed, in the source's time. */
export function damagedSpans(packets: Packet[], decoded: Decoded[]): Span[] {
  // What lies before the first keyframe is never shown, as in a recorded broadcast.
  const start = packets.find(({ key }) => key)?.time ?? -Infinity;
  const due = packets.filter(({ time, hidden }) => !hidden && time >= start).sort(byTime);
  const frames = decoded.filter(({ time }) => time >= start - ROUNDING).sort(byTime);
  if (due.length < 2 || decoded.length === 0) return [];
  const gaps = due.slice(1).map(({ time }, n) => time - due[n].time);
  const usual = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  // A gap between packets is a loss only in a stream that has a steady rate elsewhere.
  const isSteady = gaps.filter((gap) => gap > usual * 1.9).length < gaps.length / 20;

  const spans: Span[] = [];
  const ends = [due[0].time - usual, due.at(-1)!.time + usual];
  let next = 0;
  for (const [n, { time, concealed }] of [
    ...frames,
    { time: ends[1], concealed: false },
  ].entries()) {
    const from = (frames[n - 1]?.time ?? ends[0]) + usual;
    while (next < due.length && due[next].time < from - usual / 2) next++;
    const hasUndecoded = due[next]?.time < time - usual / 2 && frames.length < due.length;
    if (hasUndecoded || (isSteady && time - from > SLACK)) spans.push([from, time]);
    if (concealed) spans.push([time, time + usual]);
  }
  return spans;
}

function describeDamage(probe: Probe, plan: Plan, spans: Span[]): string | undefined {
  const { duration } = plan.info;
  const merged = merge(spans.map(([from, to]) => [from - plan.origin, to - plan.origin]));
  const inside = merged.filter(([from, to]) => to > 0 && from < duration - 2 * SLACK);
  const stated = statedLength(probe);
  const isShort = stated > duration + 2 * SLACK;
  const endsBadly =
    merged.some(([from]) => from >= duration - 2 * SLACK) ||
    /partial file|ended prematurely/.test(probe.complaints);

  const places = inside.slice(0, SPANS_NAMED).map(([from, to]) => {
    const [first, last] = [Math.max(0, from), Math.min(duration, to)].map(seconds);
    return to - from < 0.2 ? `at ${first}` : `from ${first} to ${last}`;
  });
  if (inside.length > SPANS_NAMED) places.push(`in ${inside.length - SPANS_NAMED} more places`);
  const sentences = [
    isShort &&
      `The file is cut off or damaged: only ${seconds(duration)} of ${seconds(stated)} could be read.`,
    !isShort && endsBadly && `The file is cut off after ${seconds(duration)}.`,
    places.length > 0 &&
      `Picture or audio is damaged or missing ${new Intl.ListFormat('en').format(places)}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

/** ffmpeg scales a short AVI's duration down to its size, but leaves its count of frames. */
function statedLength({ format, picture, duration, start }: Probe): number {
  if (format === 'avi') return Number(picture.nb_frames) * fraction(picture.time_base);
  // Matroska states where it ends.
  return format.startsWith('mov') ? Number(picture.duration) : duration - Math.max(0, start);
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

const byTime = (a: { time: number }, b: { time: number }): number => a.time - b.time;

function seconds(time: number): string {
  if (time < 100) return `${Number(time.toFixed(1))} s`;
  return `${Math.floor(Math.round(time) / 60)} min ${Math.round(time) % 60} s`;
}
