import { expect } from 'chai';
import { closing, media } from '../../test/support/checks.js';
import { BLUE, GREEN, GREY, QUADRANTS, RED } from '../../test/support/pictures.js';
import { expectColours, quadrantsOf } from '../../test/support/pictures.js';
import { openVideo } from './open-video.js';

const keep = closing();

async function inChromesPlayer(name) {
  const player = Object.assign(document.createElement('video'), { src: media(name) });
  await new Promise((resolve) => player.requestVideoFrameCallback(resolve));
  return { size: [player.videoWidth, player.videoHeight], colours: quadrantsOf(player) };
}

/** A frame straight from the decoder and, a step back, one that the cache copied. */
async function framesOf(name) {
  const video = keep(await openVideo(media(name)));
  const frames = [keep(await video.frameAt(0.08)), keep(await video.frameAt(0))];
  return { video, frames };
}

describe("a frame has the colours of Chrome's player", () => {
  for (const kind of '709 601-hd full full-untagged untagged-sd untagged-hd vp9 av1 hdr'.split(
    ' ',
  )) {
    it(`in colours-${kind}.mp4`, async () => {
      const { colours } = await inChromesPlayer(`colours-${kind}.mp4`);
      // With no GPU, Chrome's own conversion is off by several levels in strong blues.
      if (kind !== 'hdr') expectColours(colours, QUADRANTS, 9);
      const { frames } = await framesOf(`colours-${kind}.mp4`);
      for (const frame of frames) expectColours(quadrantsOf(frame), colours, 1);
    });
  }
});

describe('a frame is upright, with square pixels', () => {
  const cases = {
    'turned-90.mp4': [240, 320, [BLUE, RED, GREY, GREEN]],
    'turned-180.mp4': [320, 240, [GREY, BLUE, GREEN, RED]],
    'turned-270.mp4': [240, 320, [GREEN, GREY, RED, BLUE]],
    'mirrored.mp4': [320, 240, [GREEN, RED, GREY, BLUE]],
    'upside-down.mp4': [320, 240, [BLUE, GREY, RED, GREEN]],
    'transposed.mp4': [240, 320, [RED, BLUE, GREEN, GREY]],
    'anti-transposed.mp4': [240, 320, [GREY, GREEN, BLUE, RED]],
    'wide-pixels.mp4': [480, 240, QUADRANTS],
    'wide-pixels-in-stream.mp4': [640, 240, QUADRANTS],
    'tall-pixels-turned.mp4': [320, 320, [BLUE, RED, GREY, GREEN]],
  };
  for (const [name, [width, height, colours]] of Object.entries(cases)) {
    it(`in ${name}`, async () => {
      const { video, frames } = await framesOf(name);
      expect([video.width, video.height]).to.eql([width, height]);
      expect((await inChromesPlayer(name)).size).to.eql([width, height]);
      for (const frame of frames) {
        expect([frame.displayWidth, frame.displayHeight]).to.eql([width, height]);
        expectColours(quadrantsOf(frame), colours, 9);
      }
    });
  }
});
