// Checks a drawn frame of the `alpha-*` videos against the numbers that they were made from.

import { expect } from 'chai';
import { expectColours, numberDrawnIn, pixelsOf, RED } from './pictures.js';

// Without a GPU, Chrome draws a strong blue or green of any BT.709 video up to 9 levels out.
const [GREEN, PINK] = [
  [60, 170, 120],
  [160, 90, 130],
];

/** The source over a background, at its own size or at another. */
function over(grey, source, width = 320, height = 180) {
  const context = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
  context.fillStyle = `rgb(${grey} ${grey} ${grey})`;
  context.fillRect(0, 0, width, height);
  context.drawImage(source, 0, 0, width, height);
  return context.canvas;
}

/** Its number, and each column's alpha and its colour over black and over white. */
export function expectColumns(source, frame, levels = 3) {
  expect(numberDrawnIn(source)).to.equal(frame);
  const alphas = [255, 128, 4 * frame, 0];
  const inColumns = (picture) => {
    const at = pixelsOf(picture, 320, 180);
    return [40, 120, 200, 310].map((x) => at(x, 60));
  };
  expectColours([inColumns(source).map((pixel) => pixel[3])], [alphas], 3);
  for (const grey of [0, 255]) {
    const expected = [RED, GREEN, PINK, [0, 0, 0]].map((colour, n) => [
      ...colour.map((part) => Math.round(grey + ((part - grey) * alphas[n]) / 255)),
      255,
    ]);
    expectColours(inColumns(over(grey, source)), expected, levels);
  }
}

/** Over white, the white square cannot be told from the clear black around it. The source is 480 by 270. */
export function expectNoFringe(source) {
  const { data } = over(255, source, 480, 270).getContext('2d').getImageData(380, 90, 80, 90);
  expect(Math.min(...data)).to.be.at.least(250);
}
