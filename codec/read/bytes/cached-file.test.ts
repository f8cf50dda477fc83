import { expect } from 'chai';
import { fc, rejectionOf, until } from '../../../test/support/checks.js';
import { LruCache } from '../lru-cache.js';
import { CachedFile } from './cached-file.js';

const BYTES = Uint8Array.from({ length: 500 }, (_, i) => (i * 7 + (i >> 4)) % 251);
const range = fc
  .tuple(fc.nat(BYTES.length), fc.nat(BYTES.length))
  .map(([a, b]) => ({ start: Math.min(a, b), end: Math.max(a, b) }));

/** A file whose source answers in chunks. At the byte `stopsAt` it waits, or fails if it has an `error`. */
function fileWith({ limit = Infinity, chunk = 16, ...faults }) {
  const source = {
    ...faults,
    size: BYTES.length,
    requests: [],
    async stream({ start, end }, receive, signal) {
      source.requests.push({ start, end, signal });
      for (let at = start; at < end && !signal.aborted; at += chunk) {
        await null;
        if (at >= source.stopsAt)
          await (source.error ? Promise.reject(source.error) : new Promise(() => {}));
        receive(BYTES.slice(at, Math.min(end, at + chunk)));
      }
    },
  };
  const cache = new LruCache(() => limit);
  return { file: new CachedFile(source, cache), source, cache };
}

describe("a file's cached bytes", () => {
  it('are right for any overlapping reads, and end within any limit', async () => {
    const rounds = fc.array(fc.array(range, { maxLength: 5 }), { maxLength: 5 });
    const sizes = fc.record({ limit: fc.nat(600), chunk: fc.integer({ min: 1, max: 200 }) });
    await fc.assert(
      fc.property(rounds, sizes, async (reads, options) => {
        const { file, cache } = fileWith(options);
        for (const together of reads) {
          const answers = await Promise.all(together.map((each) => file.read(each)));
          expect(answers).to.eql(together.map(({ start, end }) => BYTES.slice(start, end)));
          expect(cache.bytes).to.be.at.most(options.limit);
        }
        file.close();
        expect(cache.bytes).to.equal(0);
      }),
    );
  });

  it('are each requested once, and only if they are read', async () => {
    const timesIn = (ranges, at) =>
      ranges.filter(({ start, end }) => start <= at && at < end).length;
    await fc.assert(
      fc.property(fc.array(range), async (reads) => {
        const { file, source } = fileWith({});
        await Promise.all(reads.map((each) => file.read(each)));
        return BYTES.every(
          (_, at) => timesIn(source.requests, at) === Math.min(1, timesIn(reads, at)),
        );
      }),
    );
  });

  it('can be used before their request ends, which is cancelled with its last hold', async () => {
    const { file, source } = fileWith({ stopsAt: 96 });
    const holds = [file.hold({ start: 0, end: 400 }), file.hold({ start: 300, end: 310 })];
    expect(await file.read({ start: 10, end: 90 })).to.eql(BYTES.slice(10, 90));
    const aborted = holds.map((hold) => (hold.release(), source.requests[0].signal.aborted));
    expect([aborted, source.requests.length]).to.eql([[false, true], 1]);
    source.stopsAt = undefined;
    await file.read({ start: 0, end: 200 });
    expect(source.requests[1]).to.include({ start: 96, end: 200 });
  });

  it('fail only the reads that lack some, and are then requested again', async () => {
    const { file, source } = fileWith({ stopsAt: 96, error: new Error('offline') });
    const [whole, early] = [400, 50].map((end) => file.read({ start: 0, end }));
    expect(await rejectionOf(whole)).to.equal(source.error);
    expect(await early).to.have.length(50);
    source.stopsAt = undefined;
    file.prefetch({ start: 0, end: 9999 });
    await until(() => file.has({ start: 0, end: 500 }));
  });
});
