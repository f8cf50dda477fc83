// Videos as people really have them. Each is ten seconds over and over, so a frame's number is its
// index modulo the frames in ten seconds.

import { rm } from 'node:fs/promises';
import { register } from 'tsx/esm/api';
import { args, ffmpeg, numbered } from '../../test/support/ffmpeg.mjs';
import { mediaMaker } from '../../test/support/media.mjs';

register();
const { convert } = await import('../../server/convert/convert.ts');
const { addPreview } = await import('../../server/convert/add-preview.ts');
const { limitsWith } = await import('../../server/limits.ts');

const FASTSTART = args`-movflags +faststart`;

function camera({
  width = 1920,
  height = 1080,
  rate = 30,
  keyframeGap = 60,
  grain = 6,
  more = [],
} = {}) {
  const picture = `testsrc2=s=${width}x${height}:r=${rate},noise=alls=${grain}:allf=t`;
  return (out) =>
    ffmpeg`-filter_complex ${numbered(picture, { width, height, rate, frames: 10 * rate })}
      -c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p -g ${keyframeGap} -sc_threshold 0 ${more} ${out}`;
}

const looped =
  (part, seconds, container = FASTSTART) =>
  async (out, made) =>
    ffmpeg`-stream_loop ${seconds / 10 - 1} -i ${await made(part)} -stream_loop ${seconds / 10} -i ${await made('tone.m4a')}
      -c copy -t ${seconds} ${container} ${out}`;

/** As the server would make it of the whole, without encoding the same ten seconds again. */
const converted = (seconds) => async (out, made) => {
  await looped('converted-part.mp4', seconds)(out, made);
  const info = { width: 1920, height: 1080, frameRate: 30, duration: seconds, hasAudio: true };
  await addPreview(out, info, { threads: 2 });
};

export const longVideo = mediaMaker(
  {
    'tone.m4a': (out) => ffmpeg`-f lavfi -i ${'sine=r=48000:d=10,tremolo=0.1:1'} ${out}`,
    'music-hour.m4a': async (out, made) =>
      ffmpeg`-stream_loop 360 -i ${await made('tone.m4a')} -c copy -movflags +faststart ${out}`,
    'camera-part.mp4': camera(),
    '4k-part.mp4': camera({ width: 3840, height: 2160, keyframeGap: 30, grain: 0 }),
    '60fps-part.mp4': camera({ rate: 60 }),
    'long-groups-part.mp4': camera({ keyframeGap: 250 }),
    'open-groups-part.mp4': camera({
      more: args`-x264-params open-gop=1:b-adapt=0:bframes=3 -g 62`,
    }),
    async 'converted-part.mp4'(out, made) {
      const [source, target] = [await made('camera-part.mp4'), `${out}.whole`];
      await convert({ source, target, limits: limitsWith(), threads: 2 });
      await ffmpeg`-i ${target} -c copy ${out}`;
      await rm(target);
    },
    'camera.mp4': looped('camera-part.mp4', 300),
    'camera-30-seconds.mp4': looped('camera-part.mp4', 30),
    'camera-hour.mp4': looped('camera-part.mp4', 3600, []),
    '4k.mp4': looped('4k-part.mp4', 300, []),
    '60fps.mp4': looped('60fps-part.mp4', 300, []),
    'long-groups.mp4': looped('long-groups-part.mp4', 300),
    'open-groups.mp4': looped('open-groups-part.mp4', 300),
    'fragmented.mp4': looped('camera-part.mp4', 300, args`-movflags frag_keyframe+empty_moov`),
    'converted.mp4': converted(300),
    'converted-hour.mp4': converted(3600),
  },
  ['bench/support/long-videos.mjs', 'server/convert/arguments.ts'],
);
