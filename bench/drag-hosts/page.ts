import { VideoTab } from 'framewell/elements';
import canvas2d from '../../docs/examples/canvas-2d.js';
import pixi from '../../docs/examples/pixi.js';
import three from '../../docs/examples/three.js';
import { dragFor } from '../drag/page.js';
import { openPlayer } from '../drag/viewers.js';

const SIZE = { width: 640, height: 360 };

function inEngine(show) {
  return async (url) => {
    const { playback, player } = await openPlayer(url);
    const canvas = Object.assign(document.createElement('canvas'), SIZE);
    const draw = await show(player, document.body.appendChild(canvas));
    draw();
    return (time) => {
      playback.update();
      player.time = time;
      draw();
      return player.frame.timestamp;
    };
  };
}

/** Each opens a video, and gives a function from a time to the timestamp of the picture that is then drawn. */
const HOSTS = {
  async '`<video-tab>`'(src) {
    const { drawImage } = CanvasRenderingContext2D.prototype;
    let drawn;
    CanvasRenderingContext2D.prototype.drawImage = function (source, ...place) {
      drawImage.call(this, source, ...place);
      if (source instanceof VideoFrame) drawn = source.timestamp;
    };
    const tab = document.body.appendChild(Object.assign(new VideoTab(), { src }));
    while (drawn === undefined) await new Promise(requestAnimationFrame);
    return (time) => ((tab.time = time), drawn);
  },
  '2D canvas': inEngine(canvas2d),
  'three.js': inEngine(three),
  PixiJS: inEngine(pixi),
};

export const hostNames = () => Object.keys(HOSTS);

/** New pictures and draws a second. */
export async function drag(host, url) {
  const show = await HOSTS[host](url);
  const drawn = [];
  await dragFor({ seconds: 5, duration: 300, rate: 30 }, (time) => drawn.push(show(time)));
  return {
    pictures: drawn.filter((at, n) => n > 0 && at !== drawn[n - 1]).length / 5,
    draws: drawn.length / 5,
  };
}
