import { expect } from 'chai';
import { openVideo } from '../../codec/read/open-video.js';
import { closing, expectCode, media, shuffled, upTo } from './checks.js';
import { sumOf } from './pictures.js';

/** Every frame is ffmpeg's, bit for bit and at ffmpeg's time, in whatever order it is asked for. */
export async function expectFfmpegsFrames(name, orders = ['forward', 'backward', 'random']) {
  const expected = await (await fetch(`${media(name)}?frames`)).json();
  const frames = upTo(expected.length);
  for (const order of orders) {
    const video = await openVideo(media(name));
    try {
      expect(video.frameCount).to.equal(expected.length);
      const sequence = { forward: frames, backward: frames.toReversed(), random: shuffled(frames) };
      for (const frame of sequence[order]) {
        const { time, sum } = expected[frame];
        expect(video.timeOf(frame), `start of frame ${frame}`).to.be.closeTo(time, 1e-6);
        expect(await sumOf(video.frameAt(time)), `frame ${frame}, ${order}`).to.equal(sum);
      }
    } finally {
      video.close();
    }
  }
}

/** Declares a test for each file in a folder's index. */
export async function describeRealFiles(folder) {
  const response = await fetch(media(`${folder}/index.json`));
  const files = response.ok ? await response.json() : [];
  const hasHevc = (await VideoDecoder.isConfigSupported({ codec: 'hvc1.1.6.L93.B0' })).supported;
  const hevc = hasHevc ? [] : ['phone-8k', 'motion-photo', 'phone-dolby'];
  const undecodable = [...hevc, 'bunny-mpeg4', 'bunny-h263', 'prores'];

  describe(`real files in ${folder}`, () => {
    const keep = closing();
    if (!response.ok) it.skip('are skipped, because they are absent or cannot be made', () => {});

    for (const { file, ...facts } of files) {
      const { ok = true, width, height, seconds, fps, sound } = facts.expect ?? facts;
      const name = `${folder}/${file}`;
      if (!/\.(mp4|mov|m4a|3gp|webm|mkv)$/.test(file)) {
        it(`${file} is to be converted first`, () =>
          expectCode(openVideo(media(name)), 'unsupported-container', /Convert it first/));
      } else if (!ok) {
        it(`${file} has no picture`, () => expectCode(openVideo(media(name)), 'no-picture'));
      } else if (undecodable.some((start) => file.startsWith(start))) {
        it(`${file} needs another codec`, () =>
          expectCode(openVideo(media(name)), 'unsupported-codec'));
      } else {
        it(`${file} has its stated shape and ffmpeg's frames`, async () => {
          const video = keep(await openVideo(media(name)));
          expect(video.width).to.be.closeTo(width, 1);
          expect(video.height).to.be.closeTo(height, 1);
          expect(video.duration).to.be.closeTo(seconds, 0.002);
          expect(video.hasAudio).to.equal(sound);
          if (fps) expect(video.frameRate).to.be.closeTo(fps, 0.1);
          await expectFfmpegsFrames(name, ['forward', 'random']);
        });
      }
    }
  });
}
