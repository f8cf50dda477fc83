import { expect } from 'chai';
import { closing, media } from '../../../test/support/checks.js';
import { expectColours, quadrantsOf } from '../../../test/support/pictures.js';
import { openVideo } from '../open-video.js';
import { shrinkFrame } from './shrink-frame.js';

const keep = closing();

describe('a shrunk frame', () => {
  const names = [
    'colours-601-hd',
    'colours-untagged-sd',
    'colours-full',
    'colours-hdr',
    'transposed',
    'tall-pixels-turned',
  ];
  for (const name of names) {
    it(`of ${name}.mp4 has its size and colours`, async () => {
      const video = keep(await openVideo(media(`${name}.mp4`)));
      const frame = keep(await video.frameAt(0));
      const small = keep(await shrinkFrame(frame, video));
      expect([small.displayWidth, small.displayHeight]).to.eql([video.width, video.height]);
      expect(small.codedWidth).to.be.at.most(480);
      expectColours(quadrantsOf(small), quadrantsOf(frame), 1);
    });
  }
});
