import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { CpuConverter } from './cpu-converter.js';

describe('conversion to I420', () => {
  const [width, height] = [10, 4];
  const inWasm = new CpuConverter({ width, height });
  const { Instance } = WebAssembly;
  WebAssembly.Instance = undefined;
  const inScript = new CpuConverter({ width, height });
  WebAssembly.Instance = Instance;

  /** BT.709's equations, for RGB pixels. */
  function exactPlanes(bytes) {
    const yuv = upTo(width * height).map((at) => {
      const [r, g, b] = bytes.subarray(at * 4);
      const y = 0.2126 * r + 0.7152 * g + 0.0722 * b;
      return [
        16 + (219 / 255) * y,
        128 + ((224 / 255) * (b - y)) / 1.8556,
        128 + ((224 / 255) * (r - y)) / 1.5748,
      ];
    });
    const corners = upTo(width * height).filter(
      (at) => at % 2 === 0 && Math.floor(at / width) % 2 === 0,
    );
    const chroma = (plane) =>
      corners.map((at) =>
        [0, 1, width, width + 1].reduce((sum, step) => sum + yuv[at + step][plane] / 4, 0),
      );
    return [...yuv.map(([y]) => y), ...chroma(1), ...chroma(2)];
  }

  for (const [name, converter] of Object.entries({ inWasm, inScript })) {
    it(`follows BT.709 to half a level in luma and one in chroma, ${name}`, () =>
      fc.assert(
        fc.property(
          fc.uint8Array({ minLength: 160, maxLength: 160 }),
          fc.boolean(),
          async (rgb, swapped) => {
            const bytes = swapped ? rgb.map((_, i) => rgb[i % 2 ? i : i ^ 2]) : rgb;
            const source = new VideoFrame(bytes, {
              format: swapped ? 'BGRX' : 'RGBX',
              codedWidth: width,
              codedHeight: height,
              timestamp: 0,
            });
            const [frame, planes] = [await converter.convert(source), new Uint8Array(60)];
            await frame.copyTo(planes);
            for (const each of [source, frame]) each.close();
            exactPlanes(rgb).forEach((value, i) =>
              expect(planes[i]).to.be.closeTo(value, i < width * height ? 0.52 : 1),
            );
          },
        ),
      ));
  }
});
