// Holds come and go while the test decides which request delivers or fails next.

import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { LruCache } from '../lru-cache.js';
import { CachedFile } from './cached-file.js';

const SIZE = 64;
const BYTES = Uint8Array.from(upTo(SIZE), (at) => 255 - at);
const overlap = (a, b) => a.start < b.end && b.start < a.end;
const covers = (ranges, at) => ranges.some(({ start, end }) => start <= at && at < end);
const offsetsIn = ({ start, end }) => upTo(end - start).map((n) => start + n);

/** A CachedFile with a source that answers only when told to, and the test's own record of its state. */
class Model {
  /** Each `start` advances as its bytes are delivered. */
  requests = [];
  holds = [];
  /** Offsets that have arrived, and that the cache has had no right to drop since. */
  kept = new Set();
  requestedAgain = [];

  constructor(limit) {
    this.limit = limit;
    this.cache = new LruCache(() => limit);
    const stream = (range, receive, signal) => {
      const isKnown = (at) => this.kept.has(at) || covers(this.inFlight, at);
      this.requestedAgain.push(...offsetsIn(range).filter(isKnown));
      const { promise, resolve, reject } = Promise.withResolvers();
      this.requests.push({ ...range, receive, signal, resolve, reject });
      return promise;
    };
    this.file = new CachedFile({ size: SIZE, stream }, this.cache);
  }

  get inFlight() {
    return this.requests.filter(({ signal }) => !signal.aborted);
  }

  hold(start, length) {
    const entry = { start, end: Math.min(SIZE, start + length), calls: 0, expectedCalls: 0 };
    this.holds.push(entry);
    entry.hold = this.file.hold(entry, () => entry.calls++);
  }

  release(n) {
    const [entry] = this.holds.splice(n % this.holds.length, 1);
    if (!entry) return;
    entry.hold.release();
    for (const request of this.requests)
      request.isAbandoned ||= !this.holds.some((other) => overlap(other, request));
    this.#forgetUnheld();
  }

  /** As on a network, a request that has been cancelled may still deliver, or fail. */
  deliver(n, length) {
    const request = this.requests[n % this.requests.length];
    if (!request) return;
    const chunk = { start: request.start, end: Math.min(request.end, request.start + length) };
    request.start = chunk.end;
    if (!request.signal.aborted) {
      for (const at of offsetsIn(chunk)) this.kept.add(at);
      for (const entry of this.holds) if (overlap(entry, chunk)) entry.expectedCalls++;
    }
    request.receive(BYTES.slice(chunk.start, chunk.end));
    if (request.start === request.end)
      this.requests.splice(n % this.requests.length, 1)[0].resolve();
    this.#forgetUnheld();
  }

  async fail(n) {
    const [request] = this.requests.splice(n % this.requests.length, 1);
    if (!request) return;
    const error = new Error('offline');
    const affected = this.holds.filter(
      (entry) => !request.signal.aborted && overlap(entry, request),
    );
    for (const entry of affected) Object.assign(entry, { error }).expectedCalls++;
    request.reject(error);
    await null;
  }

  #forgetUnheld() {
    if (this.limit >= SIZE) return;
    for (const at of this.kept) if (!covers(this.holds, at)) this.kept.delete(at);
  }
}

const event = fc.tuple(
  fc.constantFrom('hold', 'hold', 'release', 'deliver', 'deliver', 'deliver', 'fail'),
  fc.nat(SIZE - 1),
  fc.integer({ min: 1, max: SIZE / 2 }),
);

/** Plays random events under a random budget. Calls `afterEvent` after every event, and `atEnd` after the last. */
function forAnyEvents({ afterEvent = () => {}, atEnd = () => {} }) {
  const limits = fc.oneof(fc.nat(SIZE - 1), fc.constant(SIZE));
  return fc.assert(
    fc.property(limits, fc.array(event, { maxLength: 40, size: 'max' }), async (limit, events) => {
      const model = new Model(limit);
      for (const [type, n, length] of events) {
        await model[type](n, length);
        afterEvent(model);
      }
      atEnd(model);
    }),
  );
}

describe("a cached file's holds", () => {
  it('get the right bytes in any order of arrival, however small the budget', () =>
    forAnyEvents({
      atEnd(model) {
        while (model.requests.length > 0) model.deliver(model.requests.length - 1, 7);
        for (const { start, end } of model.holds.filter(({ error }) => !error))
          expect(model.file.peek({ start, end })).to.eql(BYTES.slice(start, end));
      },
    }));

  it('request no byte that is cached or in flight', () =>
    forAnyEvents({ atEnd: (model) => expect(model.requestedAgain).to.eql([]) }));

  it('cancel, on release, exactly the requests that no hold overlaps', () =>
    forAnyEvents({
      afterEvent({ requests }) {
        for (const { signal, isAbandoned = false } of requests)
          expect(signal.aborted).to.equal(isAbandoned);
      },
    }));

  it('are told of the arrivals and failures in their own range, and of no others', () =>
    forAnyEvents({
      afterEvent({ holds }) {
        for (const { hold, error, calls, expectedCalls } of holds) {
          expect(hold.failure?.error).to.equal(error);
          expect(calls).to.equal(expectedCalls);
        }
      },
    }));

  it('leave the cache within its budget once they are released', () =>
    forAnyEvents({
      atEnd(model) {
        while (model.holds.length > 0) model.release(0);
        const cached = upTo(SIZE).filter((at) => model.file.has({ start: at, end: at + 1 }));
        expect(model.cache.bytes).to.equal(cached.length).and.to.be.at.most(model.limit);
      },
    }));
});
