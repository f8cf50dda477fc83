import assert from 'node:assert/strict';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { describe, it } from 'node:test';
import { storedOrder } from '../../core/formats/preview.js';
import { converted, near } from '../../test/support/conversion.js';
import { decodedFrames, ffmpeg, ffprobe, numbered } from '../../test/support/ffmpeg.mjs';
import { newFolder } from '../../test/support/folders.mjs';
import { mediaPath } from '../../test/support/media.mjs';
import { SOAK } from '../../test/support/soak.js';
import { extendMediaBox } from './media-box.js';

/** Takes a preview apart as docs/formats.md describes it. */
async function previewIn(path) {
  const { packets } = await ffprobe`-show_entries packet=pos,size ${path}`;
  const start = Math.max(...packets.map(({ pos, size }) => Number(pos) + Number(size)));
  const bytes = readFileSync(path).subarray(start);
  let at = 0;
  const take = (length) => bytes.subarray(at, (at += length));
  const numbers = (length) => Array.from({ length }, () => take(4).readUInt32BE());
  const [name, [version, frames, gopFrames, width, height, avcCBytes, peakCount]] = [
    String(take(4)),
    numbers(7),
  ];
  const [sizes, avcC] = [numbers(frames), take(avcCBytes)];
  const { coarse = [], rest = [] } = frames ? storedOrder({ frames, gopFrames }) : {};
  const samples = [];
  for (const frame of [...coarse, ...rest]) samples[frame] = take(sizes[frame]);
  const peaks = [...take(peakCount)].map((byte) => (byte / 255) ** 2);
  assert.deepEqual([name, version, at], ['fwpv', 1, bytes.length]);
  return { start, bytes: bytes.length, size: [width, height], avcC, samples, peaks };
}

/** The numbers that ffmpeg's decoder finds drawn in a preview's pictures, each of which is one slice. */
async function numbersIn({ avcC, samples }) {
  const spsEnd = 8 + avcC.readUInt16BE(6);
  const pps = avcC.subarray(spsEnd + 3, spsEnd + 3 + avcC.readUInt16BE(spsEnd + 1));
  const units = [avcC.subarray(8, spsEnd), pps, ...samples.map((sample) => sample.subarray(4))];
  const path = `${newFolder()}/preview.h264`;
  writeFileSync(path, Buffer.concat(units.flatMap((unit) => [Buffer.of(0, 0, 0, 1), unit])));
  const bars =
    await ffmpeg`-i ${path} -vf crop=iw:2:0:2,scale=20:1:flags=neighbor,format=gray -f rawvideo -`;
  const bitsOf = (n) => [...bars.subarray(20 * n, 20 * n + 20)];
  return samples.map((_, n) =>
    bitsOf(n).reduce((sum, level, bit) => sum + (level > 128) * 2 ** bit, 0),
  );
}

describe("a converted video's preview", () => {
  it('has every frame and the peaks, and lies inside the media box', async () => {
    const { target } = await converted(await mediaPath('blips-44k.mov'));
    const preview = await previewIn(target);
    assert.deepEqual(preview.size, [160, 90]);
    assert.deepEqual(await numbersIn(preview), [...Array(300).keys()]);
    assert.equal(preview.peaks.length, 1000);
    for (const second of [1, 5, 9]) {
      near(
        preview.peaks.findIndex((peak, n) => n > 100 * second - 50 && peak > 0.2),
        100 * second,
        1,
        'a blip',
      );
    }
    const file = readFileSync(target);
    const box = file.indexOf('mdat') - 4;
    assert.equal(box + file.readUInt32BE(box), file.length);
  });

  if (SOAK)
    it('is made anew when the video is copied, which keeps its pictures', async () => {
      const first = await converted(await mediaPath('other.avi'));
      const second = await converted(first.target);
      assert.equal(second.info.copied, true);
      assert.deepEqual(await decodedFrames(second.target), await decodedFrames(first.target));
      assert.deepEqual(
        await numbersIn(await previewIn(second.target)),
        await numbersIn(await previewIn(first.target)),
      );
    });

  if (SOAK)
    it('adds at most 3 % at 1080p, with pictures that stay true or, for the leanest video, with none', async () => {
      const folder = newFolder();
      const slide = numbered('smptehdbars=s=1920x1080:r=30', {
        width: 1920,
        height: 1080,
        rate: 30,
        frames: 60,
      });
      await ffmpeg`-filter_complex ${`${slide},drawgrid=w=40:h=40:y=140:t=1:c=gray`} -preset ultrafast -crf 10 ${`${folder}/slides.mp4`}`;
      await ffmpeg`-f lavfi -i color=s=1920x1080:d=1:r=10 -preset ultrafast ${`${folder}/blank.mp4`}`;
      const previews = [];
      for (const name of ['slides', 'blank']) {
        const preview = await previewIn((await converted(`${folder}/${name}.mp4`)).target);
        assert.ok(
          preview.bytes <= 0.03 * preview.start,
          `${preview.bytes} bytes after ${preview.start}`,
        );
        previews.push(preview);
      }
      assert.deepEqual(await numbersIn(previews[0]), [...Array(60).keys()]);
      assert.deepEqual(previews[1].samples, []);
    });

  it('can take the media box past 4 GB', async () => {
    const path = `${newFolder()}/large.mp4`;
    await ffmpeg`-i ${await mediaPath('plain.mp4')} -c copy -movflags +faststart ${path}`;
    const before = await decodedFrames(path);
    const box = readFileSync(path).indexOf('mdat') - 12;
    for (const size of [5e9, 6e9]) {
      truncateSync(path, size);
      await extendMediaBox(path);
      const file = await open(path);
      const { buffer } = await file.read(Buffer.alloc(16), 0, 16, box).finally(() => file.close());
      assert.deepEqual(
        [buffer.toString('latin1', 0, 8), buffer.readBigUInt64BE(8)],
        ['\0\0\0\x01mdat', BigInt(size - box)],
      );
    }
    assert.deepEqual(await decodedFrames(path), before);
  });
});
