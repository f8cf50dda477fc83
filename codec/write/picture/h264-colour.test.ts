import { expect } from 'chai';
import { readSps } from '../../read/bitstream/h264-sps.js';
import { spsWithColour } from './h264-colour.js';

describe("an SPS's colour", () => {
  const bytes = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));

  // Written by ffmpeg: as x264 makes it, and after its h264_metadata filter has set the colour.
  it('is set as ffmpeg sets it', () => {
    const [plain, tagged] = [
      '6764000cacd941419f9fff000700051000000300100000030320f1429960',
      '6764000cacd941419f9fff000700056a020202800000030080000019078a14cb',
    ].map(bytes);
    expect(spsWithColour(plain)).to.eql(tagged);
    expect(spsWithColour(tagged)).to.eql(tagged);
    expect(readSps(spsWithColour(plain)).pixelAspect).to.equal(7 / 5);
  });

  it('is added where there is no usability information', () => {
    expect([...spsWithColour(bytes('6742c01eda0507e4'))]).to.eql([
      ...bytes('6742c01eda0507e9a808080810'),
    ]);
  });
});
