// Changes a few bytes of small files, and expects frames or a coded error, quickly and in little memory.

import { expect } from 'chai';
import { closing, fc, media, mediaBlob, upTo } from '../../test/support/checks.js';
import { SOAK } from '../../test/support/soak.js';
import { bitstreamOf } from './bitstream/bitstream-of.js';
import { CachedFile } from './bytes/cached-file.js';
import { LruCache } from './lru-cache.js';
import { demuxMatroska } from './matroska/demux.js';
import { openVideo } from './open-video.js';
import { readIndex } from './read-index.js';
import { packetOf } from './tracks/packet.js';

const MAX_MS = 1000;
const MAX_BYTES = 64e6;
const QUICK = ['with-sound.mp4', 'fragments-dash.mp4', 'live.webm', 'alpha-vp9.webm'];
const MORE = `plain.mp4 fragments.mp4 two-edits.mp4 av1.mp4 hevc.mp4 start-codes.mp4 joined.mp4 no-offsets.mp4
  blips-s24be.mov blips-pcm-fragments.mov blips-flac.mp4 centre-7.1-opus.mp4 alpha-converted.mp4
  plain.mkv stripped-headers.mkv tone-aac.mkv blips-vorbis.webm blips-pcm.mkv vp8-hidden-frames.webm`;

const keep = closing();

/** Most changes are aimed at what follows the name of a box or the id of an element, where sizes and counts are. */
function mutantsOf(clean) {
  const names =
    /ftyp|moo[vf]|tra[kf]|mvhd|tkhd|mdhd|elst|st(s[dscz]|ts|co)|ctts|tr(un|ex)|tf(hd|dt)|(avc|hvc|av1|vpc)C|mp4a|esds|in24|dOps|dfLa|\x1fC\xb6u|\x16T\xaek|\x15I\xa9f|[VA]_[A-Z]/g; // eslint-disable-line no-control-regex
  const text = Array.from(clean, (byte) => String.fromCharCode(byte)).join('');
  const landmarks = Object.values(Object.groupBy(text.matchAll(names), ([name]) => name));
  const anyOf = (list) => fc.noBias(fc.constantFrom(...list));
  const place = fc.oneof(
    { weight: 1, arbitrary: fc.noBias(fc.nat(clean.length)) },
    {
      weight: 6,
      arbitrary: fc
        .tuple(anyOf(landmarks).chain(anyOf), fc.noBias(fc.integer({ min: -4, max: 48 })))
        .map(([{ index }, shift]) => index + shift),
    },
  );
  const run = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    anyOf([
      [0],
      [1],
      [0xff],
      [0, 0, 0, 0],
      [0, 0x98, 0, 0],
      [0x7f, 0xff, 0xff, 0xff],
      [0xff, 0xff, 0xff, 0xff],
    ]),
  );
  const changes = fc.array(fc.tuple(place, run), { minLength: 1, maxLength: 4 });
  return fc.tuple(
    changes,
    fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary: place }),
  );
}

function mutated(clean, [changes, end]) {
  const bytes = clean.slice(0, end);
  for (const [at, run] of changes) run.forEach((byte, i) => (bytes[at + i] = byte));
  return bytes;
}

function expectCoded(error) {
  expect(error.name, error.stack).to.equal('FramewellError');
  expect(error.code, error.message).not.to.equal('worker-failed');
}

/** The readers run on this thread, where their memory can be measured. */
async function readAll(name, bytes) {
  const stream = async ({ start, end }, receive) => receive(bytes.slice(start, end));
  const file = new CachedFile({ size: bytes.length, stream }, new LruCache(() => Infinity));
  const read = async ({ start, end }) => bytes.slice(start, end);
  const isMatroska = /\.(webm|mkv)$/.test(name);
  const demuxed = isMatroska ? await demuxMatroska({ size: bytes.length, read }) : undefined;
  const { track, timeline } = await readIndex(file, demuxed);
  expect(timeline.pictures.length).to.be.above(0);
  expect(timeline.starts.every((start, n, all) => n === 0 || start > all[n - 1])).to.equal(true);
  for (const n of upTo(Math.min(track.count, 200)))
    packetOf(track, n, bytes.subarray(track.offset[n]).subarray(0, track.size[n]));
}

async function play(bytes) {
  const video = await openVideo(new Blob([bytes]));
  try {
    expect([video.duration, video.frameRate].every((n) => n > 0 && n < Infinity)).to.equal(true);
    const frames = [0.2, Infinity].map(async (time) => (await video.frameAt(time)).close());
    const calls = [...frames, video.peaks({ start: 0.5, end: 0.6, count: 50 })];
    await Promise.all(calls.map((call) => call.catch(expectCoded)));
  } finally {
    video.close();
  }
}

/** The least of two tries, so that a busy machine's pause does not count. */
async function expectWithinLimits(work) {
  const measure = async () => {
    const [began, used] = [performance.now(), performance.memory.usedJSHeapSize];
    await work().catch(expectCoded);
    return { ms: performance.now() - began, bytes: performance.memory.usedJSHeapSize - used };
  };
  const first = await measure();
  const { ms, bytes } = first.ms < MAX_MS ? first : await measure();
  expect(ms, 'milliseconds').to.be.below(MAX_MS);
  expect(bytes, 'bytes').to.be.below(MAX_BYTES);
}

describe('a file with wrong bytes', function () {
  this.timeout(600_000);
  for (const name of SOAK ? [...QUICK, ...MORE.split(/\s+/)] : QUICK) {
    const fuzz = async (numRuns, work) => {
      const clean = await (await mediaBlob(name)).bytes();
      const property = fc.property(mutantsOf(clean), (mutant) =>
        expectWithinLimits(() => work(mutated(clean, mutant))),
      );
      await fc.assert(property, {
        numRuns,
        endOnFailure: true,
        includeErrorInReport: true,
        timeout: 20_000,
      });
    };

    it(`is read or refused: ${name}`, () =>
      fuzz(SOAK ? 1500 : 60, (bytes) => readAll(name, bytes)));

    it(`gives frames and audio, or coded errors: ${name}`, async () => {
      keep(await openVideo(media('plain.mp4')));
      await fuzz(SOAK ? 150 : 8, play);
    });
  }
});

it('any bytes are a sample of some kind, whatever the description', async () => {
  const codecs = fc.constantFrom('avc1', 'hvc1', 'vp8', 'vp09', 'av01');
  const nal = fc.tuple(
    fc.constantFrom(0x67, 0x68, 0x65, 0x41, 0x06, 0x42),
    fc.uint8Array({ maxLength: 60 }),
  );
  const framed = nal.map(([header, body]) =>
    Uint8Array.of(0, 0, 0, body.length + 1, header, ...body),
  );
  const record = nal.map(([, sps]) =>
    Uint8Array.of(1, 0, 0, 0, 255, 225, 0, sps.length + 1, 0x67, ...sps),
  );
  const bytes = fc.oneof(fc.uint8Array({ size: 'large' }), framed, record);
  await fc.assert(
    fc.property(codecs, bytes, bytes, fc.nat(20), (codec, description, sample, depth) => {
      const bitstream = bitstreamOf(codec, description, depth);
      expect(bitstream.read(sample).kind).to.match(/key|reference|disposable|damaged/);
      bitstream.parameterSetsIn?.(sample);
      bitstream.orderOf?.(sample);
    }),
    { numRuns: SOAK ? 100_000 : 1000 },
  );
});
