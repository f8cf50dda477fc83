import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { convert } from '../../server/convert/convert.js';
import { limitsWith } from '../../server/limits.js';
import { ffprobe } from './ffmpeg.mjs';
import { newFolder } from './folders.mjs';
import { mediaPath, SHARED_MEDIA } from './media.mjs';

/** For the options of a test of real files. */
export const skip = !existsSync(SHARED_MEDIA) && '../shared/media is absent';

export const indexOf = async (folder) =>
  JSON.parse(readFileSync(await mediaPath(`${folder}/index.json`), 'utf8'));

export const near = (actual, expected, within, what = '') =>
  assert.ok(
    Math.abs(actual - expected) <= within,
    `${what} is ${actual}, not ${expected} ± ${within}`,
  );

export async function made(name, write) {
  const path = `${newFolder()}/${name}`;
  await write(path);
  return path;
}

export async function attempt(source, limits, folder = newFolder()) {
  const files = { target: `${folder}/out.mp4`, poster: `${folder}/poster.jpg` };
  return {
    ...files,
    info: await convert({ source, ...files, limits: limitsWith(limits), threads: 2 }),
  };
}

/** Converts, and has ffprobe confirm the one format and what the conversion reported. */
export async function converted(source) {
  const result = await attempt(source);
  const { info, target } = result;
  const { streams, packets } =
    await ffprobe`-show_streams -show_entries packet=stream_index,pts_time,flags ${target}`;
  const [picture, alpha] = streams.filter(({ codec_type }) => codec_type === 'video');
  const [sound, extra] = streams.filter(({ codec_type }) => codec_type !== 'video');
  assert.equal(alpha !== undefined, info.hasAlpha);
  const { codec_name, pix_fmt, color_range, color_space, color_primaries, color_transfer } =
    picture;
  assert.equal(
    [codec_name, pix_fmt, color_range, color_space, color_primaries, color_transfer].join(),
    'h264,yuv420p,tv,bt709,bt709,bt709',
  );
  assert.deepEqual(
    [picture.width, picture.height, picture.side_data_list, extra],
    [info.width, info.height, undefined, undefined],
  );
  assert.equal(picture.sample_aspect_ratio ?? '1:1', '1:1');
  assert.equal(sound?.codec_name === 'aac' && sound.channels <= 2, info.hasAudio);
  const pictures = packets.filter((packet) => packet.stream_index === 0);
  assert.ok(pictures.every(({ flags }, n) => flags.startsWith('K') === (n % 15 === 0)));
  const times = pictures.map((packet) => Number(packet.pts_time)).sort((a, b) => a - b);
  times.forEach((time, n) => near(time, n / info.frameRate, 1e-4, `frame ${n}`));
  near(times.length / info.frameRate, info.duration, 1e-6, 'the length');
  const bytes = readFileSync(target);
  assert.ok(bytes.indexOf('moov') < bytes.indexOf('mdat'));
  return result;
}
