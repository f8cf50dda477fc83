// Makes the demo's footage from ffmpeg's own generators. It is committed, so that the demo needs
// no ffmpeg.

import { mkdirSync } from 'node:fs';
import { ffmpeg } from '../test/support/ffmpeg.mjs';

const SIZE = '960x540';
const SECONDS = 10;

const dive = `mandelbrot=s=480x270:r=30:start_scale=2.6:end_scale=0.004:end_pts=300:maxiter=300:inner=black:outer=normalized_iteration_count,
  format=gray,gblur=sigma=0.8,scale=${SIZE},format=gbrp,curves=r='0/0.02 0.4/0.1 0.75/0.95 1/1':g='0/0.03 0.4/0.3 0.75/0.55 1/0.95':b='0/0.1 0.4/0.55 0.75/0.3 1/0.8'`;
const counter = `drawtext=text='%{n}':font=monospace:fontsize=40:fontcolor=white:x=w-tw-28:y=h-60:box=1:boxcolor=black@0.55:boxborderw=10`;
/** A plucked note every half second, from a pentatonic scale. */
const notes = `0.4*exp(-7*mod(t,0.5))*min(1,200*mod(t,0.5))*sin(2*PI*t*220*pow(2,floor(mod(floor(t*2)*3,8)*2.4)/12))`;

mkdirSync('demo/media', { recursive: true });
await ffmpeg`-filter_complex ${`${dive},${counter},scale=out_color_matrix=bt709;aevalsrc='${notes}':s=48000`}
  -t ${SECONDS} -c:v libx264 -preset slow -crf 37 -g 15 -pix_fmt yuv420p
  -colorspace bt709 -color_primaries bt709 -color_trc bt709 -c:a aac -b:a 48k
  -movflags +faststart demo/media/sample.mp4`;
