import { args, ffmpeg, numbered } from '../../test/support/ffmpeg.mjs';
import { mediaMaker } from '../../test/support/media.mjs';
import { converted } from '../../test/support/recipe-parts.mjs';

/**
 * Ten seconds of the test card with grain, seen through a moving cloud whose alpha changes everywhere. About
 * half of each picture is partly transparent. The WebM has libvpx's own keyframes, one in 128 frames.
 */
function cloud(width, height) {
  const alpha = 'clip(420-4*hypot(X-120-50*sin(T),Y-67)+70*sin(X/9+3*T)*sin(Y/7-2*T),0,255)';
  const picture =
    `color=s=240x135:r=30,format=gray,geq='${alpha}',scale=${width}:${height}[cloud];` +
    `testsrc2=s=${width}x${height}:r=30,noise=alls=6:allf=t[card];[card][cloud]alphamerge`;
  return (out) =>
    ffmpeg`-filter_complex ${numbered(picture, { width, height, rate: 30, frames: 300 })} -pix_fmt yuva420p
      ${args`-c:v libvpx-vp9 -deadline realtime -cpu-used 7 -row-mt 1 -crf 31 -b:v 0`} ${out}`;
}

export const effectVideo = mediaMaker(
  {
    '1080p.webm': cloud(1920, 1080),
    '720p.webm': cloud(1280, 720),
    '1080p.mp4': converted('1080p.webm'),
    '720p.mp4': converted('720p.webm'),
  },
  ['bench/support/effect-videos.mjs', 'server/convert/arguments.ts'],
);
