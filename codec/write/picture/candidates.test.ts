import { expect } from 'chai';
import { candidatesFor } from './candidates.js';
import { bitrateFor } from '../plan.js';

describe('the encoder', () => {
  it('gets the level and the bitrate for its size', () => {
    const chosen = [
      [1280, 720, 30],
      [1280, 720, 60],
      [1920, 1080, 30],
      [1920, 1080, 60],
      [3840, 2160, 30],
      [3840, 2160, 60],
    ].map(([width, height, fps]) => {
      const bitrate = bitrateFor({ width, height }, fps);
      const [{ config }] = candidatesFor({ width, height, fps, bitrate });
      return [parseInt(config.codec.slice(-2), 16), Math.round(bitrate / 1e6)];
    });
    expect(chosen).to.eql([
      [31, 3],
      [32, 4],
      [40, 7],
      [42, 10],
      [51, 26],
      [52, 40],
    ]);
  });
});
