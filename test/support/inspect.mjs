// What ffmpeg finds in a file that the kit wrote.

import assert from 'node:assert/strict';
import { ffmpeg, ffprobe } from './ffmpeg.mjs';

/** The flat colours of stage.ts, in reading order. */
export const QUADRANTS = [
  [200, 40, 40],
  [40, 200, 40],
  [60, 90, 150],
  [128, 128, 128],
];

export const upTo = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

export async function streamsIn(path) {
  const { streams, format } = await ffprobe`-show_streams -show_format ${path}`;
  const [picture, sound] = ['video', 'audio'].map((type) =>
    streams.find(({ codec_type }) => codec_type === type),
  );
  return { picture, sound, duration: Number(format.duration), container: format.format_name };
}

/** Each frame's time, whether it is a keyframe, and the number drawn into it. Any decoding error fails. */
export async function framesIn(path) {
  const { packets } =
    await ffprobe`-select_streams v:0 -show_entries packet=pts_time,flags ${path}`;
  const bars = await ffmpeg`-xerror -i ${path} -fps_mode passthrough
    -vf crop=iw:2:0:ih/16,format=gray,scale=20:1:flags=area -f rawvideo -`;
  assert.equal(bars.length, packets.length * 20);
  return packets
    .map(({ pts_time, flags }) => ({ time: Number(pts_time), key: flags.includes('K') }))
    .sort((a, b) => a.time - b.time)
    .map((frame, i) => ({
      ...frame,
      number: bars
        .subarray(i * 20, i * 20 + 20)
        .reduce((sum, bar, bit) => sum + (bar > 128) * 2 ** bit, 0),
    }));
}

export const numbersIn = async (path) => (await framesIn(path)).map(({ number }) => number);

/** A function that gives one frame's RGBA, from 0 to 255, at a pixel. */
export async function pictureIn(path, frame = 0) {
  const { width } = (await streamsIn(path)).picture;
  const bytes = await ffmpeg`-i ${path} -fps_mode passthrough -frames:v 1 -pix_fmt rgba -f rawvideo
    -vf ${`select=eq(n\\,${frame}),scale=flags=accurate_rnd+full_chroma_int+neighbor`} -`;
  return (x, y) => [...bytes.subarray((Math.floor(y) * width + Math.floor(x)) * 4).subarray(0, 4)];
}

export async function quadrantsIn(path, frame = 0) {
  const [{ picture }, at] = await Promise.all([streamsIn(path), pictureIn(path, frame)]);
  return [0, 1, 2, 3].map((i) =>
    at(picture.width * (i % 2 ? 0.75 : 0.25), picture.height * (i > 1 ? 0.75 : 0.3)).slice(0, 3),
  );
}

export function assertNear(actual, expected, within, what = '') {
  const wanted = [expected].flat(2);
  const found = [actual].flat(2);
  const near =
    found.length === wanted.length &&
    found.every((value, i) => Math.abs(value - wanted[i]) <= within);
  assert.ok(
    near,
    `${what} ${JSON.stringify(actual)} is not within ${within} of ${JSON.stringify(expected)}`,
  );
}

/** The left channel at 48 kHz, from the file's time 0. */
export async function soundIn(path) {
  const bytes = await ffmpeg`-xerror -copyts -i ${path} -vn
    -af pan=mono|c0=c0,aresample=48000:async=1:min_hard_comp=0.0001:first_pts=0 -f f32le -`;
  return new Float32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length));
}

/** Of a steady tone, which may have gaps: how long it is heard in all, when it ends, and its pitch. */
export async function toneIn(path) {
  const samples = await soundIn(path);
  const loud = [];
  for (let at = 0; at < samples.length; at += 48)
    if (samples.subarray(at, at + 48).some((value) => value > 0.1)) loud.push(at);
  const rises = [...samples.keys()].filter((i) => samples[i] > 0.1 && samples[i - 1] <= 0.1);
  const periods = rises.map((at, i) => at - rises[i - 16]).filter(Boolean);
  return {
    seconds: loud.length / 1000,
    end: (loud.at(-1) ?? 0) / 48_000,
    frequency: (16 * 48_000) / periods.sort((a, b) => a - b)[periods.length >> 1],
  };
}

/** When each sound begins after at least 0.1 s of quiet. */
export async function clicksIn(path) {
  const clicks = [];
  let lastLoud = -Infinity;
  (await soundIn(path)).forEach((value, i) => {
    if (Math.abs(value) < 0.2) return;
    if (i - lastLoud > 4800) clicks.push(i / 48_000);
    lastLoud = i;
  });
  return clicks;
}

/** How long after each of the `flashes`, which are drawn numbers, the nearest click comes. */
export async function clickDelaysIn(path, flashes) {
  const [frames, clicks] = await Promise.all([framesIn(path), clicksIn(path)]);
  assert.equal(clicks.length, flashes.length);
  return flashes.flatMap((flash, i) => {
    const frame = frames.find(({ number }) => number === flash);
    return frame ? clicks[i] - frame.time : [];
  });
}

/** Each frame's planes as ffmpeg decodes them, upright and as 8-bit 4:2:0, after `filter`. */
export async function planesIn(path, filter = 'null') {
  const { width, height } = (await streamsIn(path)).picture;
  const bytes =
    await ffmpeg`-xerror -i ${path} -an -fps_mode passthrough -vf ${filter} -f rawvideo -`;
  const size = width * height * 1.5;
  return upTo(bytes.length / size).map((frame) => bytes.subarray(frame * size, (frame + 1) * size));
}

/** The PSNR of each frame of `path` against the same frame of `source`, in dB. Each may have a filter first. */
export async function psnrsOf(path, source, filter = 'null', own = 'null') {
  const byIndex = 'settb=1/25,setpts=N';
  const graph = `[0:v]${own},${byIndex}[a];[1:V:0]${filter},${byIndex}[b];[a][b]psnr=stats_file=-:shortest=1`;
  const text = String(await ffmpeg`-i ${path} -i ${source} -an -filter_complex ${graph} -f null -`);
  return [...text.matchAll(/psnr_avg:(\S+)/g)].map(([, db]) =>
    db === 'inf' ? Infinity : Number(db),
  );
}
