import { args, ffmpeg, numbered } from '../../test/support/ffmpeg.mjs';
import { mediaMaker } from '../../test/support/media.mjs';

/** Ten seconds of a moving test card with grain, which costs a decoder about what footage does. */
function grainy(width, height, keyframeGap) {
  const picture = `testsrc2=s=${width}x${height}:r=30,noise=alls=6:allf=t`;
  return (out) =>
    ffmpeg`-f lavfi -i sine=r=48000:d=10
      -filter_complex ${numbered(picture, { width, height, rate: 30, frames: 300 })} -c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p
      -g ${keyframeGap} -sc_threshold 0 -movflags +faststart ${out}`;
}

/** The same ten seconds over and over, so a frame's number is its index modulo 300. */
const repeated = (seconds) => async (out, made) =>
  ffmpeg`-stream_loop ${seconds / 10 - 1} -i ${await made('plain-1080p.mp4')}
    -f lavfi -i ${`sine=r=48000:d=${seconds},tremolo=0.1:1`} -c:v copy -c:a aac -aac_coder fast -b:a 32k
    -movflags +faststart ${out}`;

const card = numbered('testsrc=s=1920x1080:r=30', {
  width: 1920,
  height: 1080,
  rate: 30,
  frames: 300,
});

export const benchVideo = mediaMaker(
  {
    '1080p.mp4': grainy(1920, 1080, 15),
    '1080p-long-groups.mp4': grainy(1920, 1080, 250),
    '720p.mp4': grainy(1280, 720, 15),
    'plain-1080p.mp4': (out) =>
      ffmpeg`-filter_complex ${card} ${args`-c:v libx264 -preset veryfast -crf 30 -g 15 -pix_fmt yuv420p`} ${out}`,
    '30-seconds.mp4': async (out, made) =>
      ffmpeg`-stream_loop 2 -i ${await made('720p.mp4')} -s 640x360 -preset ultrafast -crf 18 ${out}`,
    '6-minutes.mp4': repeated(360),
    '1-hour.mp4': repeated(3600),
  },
  ['bench/support/videos.mjs'],
);
