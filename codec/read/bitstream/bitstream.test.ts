import { expect } from 'chai';
import { fc, mediaBlob } from '../../../test/support/checks.js';
import { LruCache } from '../lru-cache.js';
import { CachedFile } from '../bytes/cached-file.js';
import { blobSource } from '../bytes/byte-source.js';
import { readIndex } from '../tracks/read-index.js';
import { pixelAspectInSps } from './h264-sps.js';
import { classifierFor } from './bitstream.js';

/** The kinds of a video's samples, in the order that they are shown. */
async function kindsIn(name) {
  const blob = await mediaBlob(name);
  const [{ track }, bytes] = [
    await readIndex(new CachedFile(blobSource(blob), new LruCache(() => 0))),
    await blob.bytes(),
  ];
  return Array.from(track.sampleOf, (n) =>
    track.formats[0].classify(bytes.subarray(track.offset[n], track.offset[n] + track.size[n])),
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
    const classify = classifierFor({ codec: 'avc1', description: Uint8Array.of(1, 0, 0, 0, 3) });
    const unit = [0x6e, 0xc0, 0x80, 0, 0, 0, 1, 0x65, 0x88];
    expect(classify(Uint8Array.of(0, 0, 0, unit.length, ...unit))).to.equal('key');
  });

  it('is decided for any bytes', () => {
    const codecs = fc.constantFrom('avc1', 'hvc1', 'vp8', 'vp09', 'av01');
    fc.assert(
      fc.property(
        codecs,
        fc.uint8Array({ minLength: 23 }),
        fc.uint8Array(),
        (codec, description, bytes) => {
          expect(classifierFor({ codec, description })(bytes)).to.match(
            /key|reference|disposable|damaged/,
          );
          expect(pixelAspectInSps(description) ?? 1).to.be.within(1 / 65_536, 65_536);
        },
      ),
    );
  });
});
