import { reactive } from '@vue/reactivity/dist/reactivity.esm-browser.js';
import { expect } from 'chai';
import { closing, expectCode, until, upTo } from '../../test/support/checks.js';
import { expectColours, GREEN, pixelsOf, quadrantsOf } from '../../test/support/pictures.js';
import { filled, firstFrameOf, rendererContract } from '../../test/support/renderer-contract.js';
import { createRenderer } from './create-renderer.js';
import { requestDevice } from './gpu-renderer.js';

describe('the WebGPU renderer', () => {
  rendererContract('webgpu');

  const keep = closing();
  const MIX = `fn shade(uv: vec2f) -> vec4f {
    return mix(source(vec2f(1 - uv.x, uv.y)), vec4f(params.colour, 1), params.amount);
  }`;

  it("runs a layer's shader with its parameters", async () => {
    const canvas = new OffscreenCanvas(16, 16);
    const renderer = keep(await createRenderer(canvas));
    const shader = await renderer.compile(MIX, { amount: 0, colour: [0, 0, 1] });
    renderer.draw([{ source: keep(await firstFrameOf('colours-709.mp4')), shader }]);
    expectColours([quadrantsOf(canvas)[0]], [GREEN], 3);
    renderer.draw([{ source: filled('red'), shader, params: { amount: 0.25 } }]);
    expectColours([pixelsOf(canvas)(8, 8)], [[191, 0, 64, 255]], 1);
    await expectCode(
      () => renderer.draw([{ source: filled('red'), shader, params: { amont: 1 } }]),
      'bad-argument',
      /amont/,
    );
  });

  it("takes a shader and its parameters from Vue's reactive()", async () => {
    const canvas = new OffscreenCanvas(16, 16);
    const renderer = keep(await createRenderer(canvas));
    const params = reactive({ amount: 1, colour: [0, 0, 1] });
    const shader = reactive(await renderer.compile(MIX, params));
    params.colour[0] = 1;
    renderer.draw([{ source: filled('red'), shader }]);
    expect(pixelsOf(canvas)(8, 8)).to.eql([0, 0, 255, 255]);
  });

  it("names the line of a shader's mistake", async () => {
    const renderer = keep(await createRenderer(new OffscreenCanvas(1, 1)));
    await expectCode(renderer.compile(MIX), 'shader-failed', /^Line 2 .*colour/);
    await expectCode(renderer.compile('fn other() {}'), 'shader-failed', /fn shade/);
    await expectCode(renderer.compile(MIX, { 'a: f32 }': 1 }), 'bad-argument');
  });

  it("leaves the host's device alive", async () => {
    const device = await requestDevice();
    let lost = false;
    device.lost.then(() => (lost = true));
    (await createRenderer(new OffscreenCanvas(1, 1), { device })).close();
    await device.queue.onSubmittedWorkDone();
    expect(lost).to.equal(false);
  });

  it('draws again, shaders included, after its device is lost twice', async () => {
    const canvas = new OffscreenCanvas(8, 8);
    let restored = 0;
    const options = { device: await requestDevice(), onRestored: () => restored++ };
    const renderer = keep(await createRenderer(canvas, options));
    const shader = await renderer.compile(MIX, { amount: 1, colour: [0, 1, 0] });
    for (const loss of [1, 2]) {
      const { device } = canvas.getContext('webgpu').getConfiguration();
      device.destroy();
      await device.lost;
      expect(renderer.draw([])).to.equal(false);
      await until(() => restored === loss);
      renderer.draw([{ source: filled('red'), shader }]);
      expect(pixelsOf(canvas)(4, 4)).to.eql([0, 255, 0, 255]);
    }
  });

  it('gives the same pixels as the 2D renderer within 2 levels, but for slanted edges', async () => {
    const video = keep(await firstFrameOf('plain.mp4'));
    const turned = { x: 150, y: 60, width: 120, height: 60, rotation: 0.4 };
    const layers = [
      { source: video, width: 320, height: 180 },
      { source: video, x: 10, y: 100, width: 112, height: 63, tint: [1, 0.6, 0.3], alpha: 0.7 },
      { source: video, x: 140, y: 5, width: 90, height: 40 },
      { source: filled('rgb(10 200 250 / 0.6)'), ...turned, tint: [1, 0.5, 1] },
    ];
    const pictures = [];
    for (const kind of [undefined, '2d']) {
      const canvas = new OffscreenCanvas(320, 180);
      keep(await createRenderer(canvas, { kind })).draw(layers, [0, 0, 0, 1]);
      pictures.push(pixelsOf(canvas));
    }
    const onSlantedEdge = (x, y) => {
      const local = new DOMMatrix()
        .rotate((-0.4 * 180) / Math.PI)
        .transformPoint({ x: x - 209.5, y: y - 89.5 });
      return Math.abs(Math.max(Math.abs(local.x) - 60, Math.abs(local.y) - 30)) < 1;
    };
    const differences = upTo(320 * 180)
      .map((n) => [n % 320, Math.floor(n / 320)])
      .filter(([x, y]) => !onSlantedEdge(x, y))
      .map(([x, y]) =>
        Math.max(...upTo(4).map((c) => Math.abs(pictures[0](x, y)[c] - pictures[1](x, y)[c]))),
      );
    expect(
      differences.filter((levels) => levels > 2).length,
      `worst ${Math.max(...differences)}`,
    ).to.equal(0);
  });
});
