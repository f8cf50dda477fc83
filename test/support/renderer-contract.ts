import { reactive } from '@vue/reactivity/dist/reactivity.esm-browser.js';
import { expect } from 'chai';
import { openVideo } from '../../codec/read/open-video.js';
import { createRenderer } from '../../runtime/render/create-renderer.js';
import { closing, expectCode, media } from './checks.js';
import { BLUE, expectColours, GREEN, GREY, pixelsOf, quadrantsOf, RED } from './pictures.js';
import { expectColumns, expectNoFringe } from './transparent.js';

export function filled(colour, width = 8, height = 8) {
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.fillStyle = colour;
  context.fillRect(0, 0, width, height);
  return context.canvas;
}

/** The caller closes the frame. */
export async function firstFrameOf(name) {
  const video = await openVideo(media(name));
  return video.frameAt(0).finally(() => video.close());
}

/** What every renderer does, checked against arithmetic and `drawImage`. */
export function rendererContract(kind) {
  const keep = closing();
  let canvas;
  let renderer;
  beforeEach(async () => {
    canvas = new OffscreenCanvas(64, 64);
    renderer = keep(await createRenderer(canvas));
  });
  function pixelsAfter(layers, background) {
    expect(renderer.draw(layers, background)).to.equal(true);
    return pixelsOf(canvas);
  }

  it(`is of the kind ${kind}`, () => expect(renderer.kind).to.equal(kind));

  it("works wrapped in Vue's reactive()", () => {
    renderer = reactive(renderer);
    const at = pixelsAfter(reactive([{ source: filled('white'), tint: [1, 0, 0] }]));
    expect(at(5, 5)).to.eql([255, 0, 0, 255]);
  });

  const videos = `colours-709 colours-601-hd colours-full colours-full-untagged colours-untagged-sd colours-untagged-hd colours-vp9
    colours-hdr turned-90 transposed mirrored tall-pixels-turned`;
  for (const name of videos.split(/\s+/)) {
    it(`shows ${name}.mp4 as drawImage does`, async () => {
      const source = keep(await firstFrameOf(`${name}.mp4`));
      renderer.draw([{ source }]);
      expectColours(quadrantsOf(canvas), quadrantsOf(source), 2);
    });
  }

  for (const name of ['alpha-vp9.webm', 'alpha-converted.mp4']) {
    it(`shows the alpha of ${name}, with no fringe when it is enlarged or tinted`, async () => {
      const source = keep(await keep(await openVideo(media(name))).frameAt(1));
      Object.assign(canvas, { width: 480, height: 270 });
      for (const tint of [undefined, [1, 1, 0.999]]) {
        renderer.draw([{ source, tint }]);
        expectColumns(canvas, 30);
        expectNoFringe(canvas);
      }
    });
  }

  it('places and sizes a layer, and leaves the rest transparent', () => {
    const at = pixelsAfter([{ source: filled('red'), x: 10, y: 20, width: 30, height: 5 }]);
    expect([at(10, 20), at(39, 24)]).to.eql(Array(2).fill([255, 0, 0, 255]));
    expect([at(9, 20), at(40, 24), at(10, 19), at(39, 25)].flat()).to.eql(Array(16).fill(0));
  });

  it('turns clockwise about the centre, and mirrors with a negative width', async () => {
    const source = keep(await firstFrameOf('colours-709.mp4'));
    renderer.draw([{ source, rotation: Math.PI / 2 }]);
    expectColours(quadrantsOf(canvas), [BLUE, RED, GREY, GREEN], 9);
    renderer.draw([{ source, x: 64, width: -64 }]);
    expectColours(quadrantsOf(canvas), [GREEN, RED, GREY, BLUE], 9);
  });

  it('tints a video', async () => {
    renderer.draw([{ source: keep(await firstFrameOf('colours-709.mp4')), tint: [1, 0.5, 0] }]);
    expectColours([quadrantsOf(canvas)[3]], [[128, 64, 0]], 2);
  });

  it('blends layers in order, through their tint, alpha and own transparency', () => {
    const top = { source: filled('rgb(200 200 200 / 0.5)'), tint: [1, 0.5, 0], alpha: 0.5 };
    const at = pixelsAfter(
      [{ source: filled('blue'), width: 32 }, { source: null }, top],
      [0, 1, 0, 1],
    );
    expectColours(
      [at(5, 5), at(50, 5)],
      [
        [50, 25, 191, 255],
        [50, 216, 0, 255],
      ],
      2,
    );
  });

  it('draws images and bitmaps, and a canvas as it is now', async () => {
    const image = new Image();
    image.src = URL.createObjectURL(await filled('red').convertToBlob());
    await image.decode();
    const changing = filled('white');
    const sources = [image, filled('lime').transferToImageBitmap(), changing];
    const layers = sources.map((source, i) => ({ source, x: i * 20, width: 20 }));
    renderer.draw(layers);
    changing.getContext('2d').drawImage(filled('blue'), 0, 0);
    const at = pixelsAfter(layers);
    expectColours(
      [at(10, 9), at(30, 9), at(50, 9)],
      [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
      ],
      0,
    );
  });

  it('follows the size of its canvas', () => {
    canvas.width = 100;
    expect(pixelsAfter([{ source: filled('red') }])(99, 0)).to.eql([255, 0, 0, 255]);
  });

  it('says that a frame is closed, and draws nothing once it is closed itself', async () => {
    const source = await firstFrameOf('plain.mp4');
    source.close();
    await expectCode(() => renderer.draw([{ source }]), 'closed');
    renderer.close();
    expect(renderer.draw([])).to.equal(false);
  });

  it('refuses a canvas that has another context', async () => {
    const taken = new OffscreenCanvas(1, 1);
    taken.getContext('bitmaprenderer');
    await expectCode(createRenderer(taken), 'renderer-failed');
  });
}
