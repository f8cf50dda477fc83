// Finds where a source is damaged, after ffmpeg has logged errors for it. Many intact files cause errors too, so the
// source is decoded to see which frames really come out.

import { byLine, input, run } from '../ffmpeg/run.js';
import type { ConversionPlan } from './plan.js';
import { isClockJump, type PacketTimes, type Probe } from './probe.js';

export interface Decoded {
  time: number;
  /** True if the decoder had to conceal errors in this frame. */
  concealed: boolean;
}

/** In the source's time. */
export type Span = [start: number, end: number];

/** In an intact file, the headers' and the packets' times differ by less than this many seconds. */
export const SLACK = 0.25;
/** ffprobe prints a frame's time to the microsecond. */
const ROUNDING = 1e-6;

/** `decoderLimit` holds the options that limit the size of a decoded frame. */
export async function findDamage(
  source: string,
  probe: Probe,
  plan: ConversionPlan,
  decoderLimit: string[],
  signal?: AbortSignal,
): Promise<Span[]> {
  const streams = [
    { index: probe.video.index, packets: probe.videoPackets, delay: plan.delay },
    { index: probe.audio?.index, packets: probe.audioPackets, delay: 0 },
  ].map((stream) => ({ ...stream, frames: [] as Decoded[] }));
  const entries = 'frame=stream_index,best_effort_timestamp_time:log=message';
  const args = ['-of', 'compact', '-show_log', '32', '-show_entries', entries];
  let last: Decoded | undefined;
  await run('ffprobe', [...args, ...decoderLimit, ...plan.decoding, ...input(source)], signal, {
    read: byLine((line) => {
      const [, index, time] =
        /stream_index=(\d+)\|best_effort_timestamp_time=([^|]*)/.exec(line) ?? [];
      const stream = streams.find((each) => each.index === Number(index));
      if (index) last = stream && { time: parseFloat(time) - stream.delay, concealed: false };
      if (stream) stream.frames.push(last!);
      if (last && /message=.*(concealing|damaged)/.test(line)) last.concealed = true;
    }),
  });
  // Without an index, damage loses whole packets. Video may have gaps by design, so look for gaps in the audio.
  const hasAudio = probe.audioPackets.length > 0;
  const mayLosePackets =
    !probe.format.startsWith('mov') && (hasAudio || /corrupt|mismatch|EBML/.test(probe.errorLog));
  const steady = hasAudio ? probe.audioPackets : probe.videoPackets;
  return streams.flatMap(({ packets, frames }) =>
    damagedSpans(packets, shiftedLike(packets, frames), mayLosePackets && packets === steady),
  );
}

/** Removes the file's timestamp discontinuities from its decoded frames, as `readPackets` did from its packets. */
function shiftedLike(packets: PacketTimes[], frames: Decoded[]): Decoded[] {
  const shifts = packets.map(({ shift }) => shift).filter((shift, n, all) => shift !== all[n - 1]);
  return frames.map((frame, n) => {
    if (shifts.length > 1 && isClockJump(frame.time - frames[n - 1]?.time)) shifts.shift();
    return { ...frame, time: frame.time + shifts[0] };
  });
}

/** Where a stream's frames are missing or concealed. With `gapsAreLosses`, also where it has no packets. */
export function damagedSpans(
  packets: PacketTimes[],
  decoded: Decoded[],
  gapsAreLosses = false,
): Span[] {
  // What lies before the first keyframe is never shown, as in a recorded broadcast.
  const start = packets.find(({ key }) => key)?.time ?? -Infinity;
  const due = packets.filter(({ time, hidden }) => !hidden && time >= start).sort(byTime);
  const frames = decoded.filter(({ time }) => time >= start - ROUNDING).sort(byTime);
  if (due.length < 2 || decoded.length === 0) return [];
  const gaps = due.slice(1).map(({ time }, n) => time - due[n].time);
  const usual = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];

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
    if (hasUndecoded || (gapsAreLosses && time - from > SLACK)) spans.push([from, time]);
    if (concealed) spans.push([time, time + usual]);
  }
  return spans;
}

const byTime = (a: { time: number }, b: { time: number }): number => a.time - b.time;
