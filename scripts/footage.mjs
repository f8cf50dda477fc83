// Makes the demo's footage and music from ffmpeg's own generators. They are committed, so that the
// demo needs no ffmpeg.

import { mkdirSync } from 'node:fs';
import { ffmpeg } from '../test/support/ffmpeg.mjs';

const SIZE = '960x540';
const drawn = (size, seconds, [r, g, b]) =>
  `color=s=${size}:r=30:d=${seconds},format=gbrp,geq=r='${r}':g='${g}':b='${b}'`;

const dive = `mandelbrot=s=480x270:r=30:start_scale=2.6:end_scale=0.004:end_pts=300:maxiter=300:inner=black:outer=normalized_iteration_count,
  format=gray,gblur=sigma=0.8,format=gbrp,curves=r='0/0.02 0.4/0.1 0.75/0.95 1/1':g='0/0.03 0.4/0.3 0.75/0.55 1/0.95':b='0/0.1 0.4/0.55 0.75/0.3 1/0.8',trim=duration=10`;

/** Three ranges of hills pass before a rising sun. A channel has its sky, horizon, sun and hills. */
const ridges = drawn(
  '640x360',
  5,
  [
    [40, 255, 255, 150, 85, 28],
    [30, 130, 235, 70, 40, 18],
    [95, 90, 190, 105, 85, 50],
  ].map(([sky, horizon, sun, ...hills]) =>
    hills.reduce((behind, level, i) => {
      const along = `(X/W*${5 - i}+T*${0.06 * 2.4 ** i}+${i * 2})`;
      return `lerp(${behind},${level},clip(Y-H*(${0.66 + 0.11 * i}+0.05*sin(${along}*2)+0.02*sin(${along}*5.3)),0,1))`;
    }, `lerp(lerp(${sky},${horizon},min(1,Y/H*1.45)),${sun},clip(H*0.11-hypot(X-W*0.7,Y-H*(0.7-T*0.03)),0,1))`),
  ),
);

const tunnel = drawn(
  '480x270',
  4,
  [0, 1.1, 2.2].map((phase) => {
    const radius = 'hypot(X-W/2,Y-H/2)';
    return `min(1,${radius}/110)*255*pow(0.5+0.5*sin(9*log(${radius}+1)-T*9+${phase}+sin(6*atan2(Y-H/2,X-W/2)+T)*0.6),2)`;
  }),
);

/** A plucked note every half second, from a pentatonic scale. */
const notes = `0.4*exp(-7*mod(t,0.5))*min(1,200*mod(t,0.5))*sin(2*PI*t*220*pow(2,floor(mod(floor(t*2)*3,8)*2.4)/12))`;
/** A drone with a slow swell, over a drum on each second. */
const theme = `0.09*(sin(2*PI*110*t)+sin(2*PI*110.6*t)+(0.6+0.4*sin(t))*sin(2*PI*165*t)+0.5*sin(2*PI*261.6*t)*min(1,t/8))*min(1,t)+0.45*exp(-9*mod(t,1))*sin(50*(1-exp(-9*mod(t,1)))+200*mod(t,1))`;

mkdirSync('demo/media', { recursive: true });
for (const [name, picture, crf, sound] of [
  ['dive', dive, 37, `;aevalsrc='${notes}':s=48000:d=10`],
  ['ridges', ridges, 24, ''],
  ['tunnel', tunnel, 33, ''],
]) {
  await ffmpeg`-filter_complex ${`${picture},scale=s=${SIZE}:out_color_matrix=bt709${sound}`}
    -c:v libx264 -preset slow -crf ${crf} -g 15 -pix_fmt yuv420p
    -colorspace bt709 -color_primaries bt709 -color_trc bt709 -c:a aac -b:a 48k
    -movflags +faststart ${`demo/media/${name}.mp4`}`;
}
await ffmpeg`-f lavfi -i ${`aevalsrc='${theme}':s=48000:d=14`} -c:a libopus -b:a 48k demo/media/theme.ogg`;
