import { expect } from 'chai';
import { fc, mediaBlob } from '../../../test/support/checks.js';
import { blobSource } from '../bytes/byte-source.js';
import { CachedFile } from '../bytes/cached-file.js';
import { LruCache } from '../lru-cache.js';
import { readIndex } from '../read-index.js';
import { readAvcRecord } from './avc-record.js';
import { bitstreamOf } from './bitstream-of.js';
import { readSps, spsWithReordering } from './h264-sps.js';

const indexOf = (blob) => readIndex(new CachedFile(blobSource(blob), new LruCache(() => 0)));

/** The kinds of a video's samples, in the order that they are shown. */
async function kindsIn(name) {
  const blob = await mediaBlob(name);
  const [{ track }, bytes] = [await indexOf(blob), await blob.bytes()];
  return Array.from(
    track.sampleOf,
    (n) =>
      track.formats[0].bitstream.read(bytes.subarray(track.offset[n]).subarray(0, track.size[n]))
        .kind,
  );
}
const placesOf = (kinds, pattern) => [...kinds.keys()].filter((n) => pattern.test(kinds[n]));

describe("a sample's kind", () => {
  for (const name of ['plain.mp4', 'open-groups.mp4', 'hevc.mp4', 'vp9.mp4', 'av1.mp4']) {
    it(`marks the keyframes that the encoder was told to put in ${name}`, async () => {
      const kinds = (await kindsIn(name)).slice(0, 45);
      expect(placesOf(kinds, /key/)).to.eql([0, 15, 30]);
      expect(kinds).not.to.include('damaged');
      expect(kinds.includes('disposable')).to.equal(!/vp9|av1/.test(name));
    });
  }

  it('is no keyframe where intra refresh only begins', async () => {
    expect(placesOf(await kindsIn('intra-refresh.mp4'), /key/)).to.eql([0]);
  });

  it('is found behind start codes inside a prefix unit', () => {
    const bitstream = bitstreamOf('avc1', Uint8Array.of(1, 0, 0, 0, 3));
    const unit = [0x6e, 0xc0, 0x80, 0, 0, 0, 1, 0x65, 0x88];
    expect(bitstream.read(Uint8Array.of(0, 0, 0, unit.length, ...unit)).kind).to.equal('key');
  });
});

it('an SPS that admits to more reordering says all else as before', async () => {
  const { track } = await indexOf(await mediaBlob('wide-sps.mp4'));
  const [sps] = readAvcRecord(track.formats[0].config.description).sps;
  await fc.assert(
    fc.property(fc.nat(20), (depth) => {
      const reorderDepth = Math.max(2, Math.min(16, depth));
      expect(readSps(spsWithReordering(sps, depth))).to.eql({ ...readSps(sps), reorderDepth });
    }),
  );
  expect(readSps(sps).pixelAspect).to.equal(2);
});
