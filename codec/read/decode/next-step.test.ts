import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { nextStep } from './next-step.js';

const gop = fc.record({
  /** B-frames that are stored after the keyframe and shown before it. */
  leading: fc.nat(2),
  /** Whether those B-frames refer to the previous GOP. */
  isOpen: fc.boolean(),
  /** For each P-frame, the number of B-frames that are stored after it and shown before it. */
  bFrames: fc.oneof(fc.constant([]), fc.array(fc.nat(3), { maxLength: 8 })),
  changesDescription: fc.boolean(),
  /** The keyframe is not marked, as after a cut, or once a decoder has refused to start on it. */
  lacksKeyframe: fc.nat(3).map((n) => n === 3),
});

/** `needs` gives the latest keyframe from which each sample can be decoded, or -1 if there is none. */
function trackOf(gops) {
  const [pictureOf, sync, description, needs, isOpen] = [[], [], [], [], []];
  let [format, keyframe] = [0, -1];
  for (const each of gops) {
    const first = pictureOf.length;
    if (each.changesDescription) [format, keyframe] = [1 - format, -1];
    const previous = keyframe;
    if (!each.lacksKeyframe) keyframe = first;
    isOpen[first] = each.isOpen;
    for (const count of [each.leading, ...each.bFrames]) {
      const shown = pictureOf.length;
      pictureOf.push(shown + count, ...upTo(count).map((n) => shown + n));
    }
    for (let sample = first; sample < pictureOf.length; sample++) {
      sync[sample] = Number(sample === keyframe);
      description[sample] = format;
      needs[sample] = each.isOpen && pictureOf[sample] < pictureOf[first] ? previous : keyframe;
    }
  }
  const sampleOf = pictureOf.map((_, picture) => pictureOf.indexOf(picture));
  return { count: sync.length, pictureOf, sampleOf, sync, description, needs, isOpen };
}

/** Takes steps as DecodeSession does, holds `delay` pictures back, and fails on what a real decoder forbids. */
class ModelDecoder {
  position;
  steps = [];
  givenUp = [];
  /** In the order that they will come out. */
  #held = [];
  #seeks = 0;

  constructor(track, { delay, restartsSlowly }) {
    Object.assign(this, { track, delay, restartsSlowly });
  }

  /** Works until no picture is wanted, or for `limit` steps. Returns the pictures that are still wanted. */
  run(pictures, drain, limit) {
    this.wanted = new Set(pictures);
    this.steps = [];
    while (this.wanted.size > 0 && this.steps.length < limit) {
      const step = nextStep(
        this.track,
        this.position,
        [...this.wanted],
        drain,
        this.restartsSlowly,
      );
      this.steps.push(step.do);
      this[step.do](step);
    }
    return [...this.wanted];
  }

  start({ sample }) {
    const { sync, isOpen, pictureOf, description } = this.track;
    expect(sync[sample], 'starts on a keyframe').to.equal(1);
    const dropped = this.#held.filter(({ picture }) => this.position.pending.has(picture));
    expect(dropped.filter(({ picture }) => this.wanted.has(picture))).to.eql([]);
    const firstPicture = isOpen[sample] ? pictureOf[sample] : 0;
    this.position = {
      start: sample,
      next: sample,
      firstPicture,
      pending: new Set(),
      flushed: false,
    };
    this.format = description[sample];
    this.#held = [];
    this.feed();
  }

  seek({ sample }) {
    expect(this.track.sync[sample], 'seeks to a keyframe').to.equal(1);
    if (this.track.isOpen[sample]) return this.flush();
    Object.assign(this.position, { start: sample, next: sample, firstPicture: 0 });
    this.#seeks++;
    this.feed();
  }

  feed() {
    const { position, track } = this;
    const sample = position.next++;
    const picture = track.pictureOf[sample];
    expect(position.flushed, 'is fed after a flush').to.equal(false);
    expect(track.description[sample], `the description of sample ${sample}`).to.equal(this.format);
    if (picture < position.firstPicture) return;
    expect(track.needs[sample], `the references of sample ${sample}`).to.be.at.least(
      position.start,
    );
    position.pending.add(picture);
    this.#held.push({ picture, rank: this.#seeks * track.count + picture });
    this.#held.sort((a, b) => a.rank - b.rank);
    this.#outputAllBut(this.delay);
  }

  push() {
    this.feed();
  }

  flush() {
    expect(this.position.flushed, 'is flushed twice').to.equal(false);
    this.position.flushed = true;
  }

  wait() {
    expect(this.position?.flushed && this.#held.length > 0, 'waits for something').to.equal(true);
    this.#outputAllBut(this.#held.length - 1);
  }

  'give-up'({ picture }) {
    this.givenUp.push(picture);
    this.wanted.delete(picture);
  }

  #outputAllBut(count) {
    for (const { picture } of this.#held.splice(0, this.#held.length - count)) {
      if (this.position.pending.delete(picture)) this.wanted.delete(picture);
    }
  }
}

const MAX_DELAY = 12;
const tracks = (gops) => fc.array(gops, { minLength: 1, maxLength: 8 }).map(trackOf);
const intactGop = gop.map((each) => ({ ...each, changesDescription: false, lacksKeyframe: false }));
const traits = fc.record({
  delay: fc.integer({ min: 3, max: MAX_DELAY }),
  restartsSlowly: fc.boolean(),
});
const order = fc.record({
  pictures: fc.array(fc.nat(999), { minLength: 1, maxLength: 5 }),
  drain: fc.constantFrom('push', 'either', 'flush'),
  /** The next order replaces it after this many steps. */
  replacedAfter: fc.option(fc.nat(20), { freq: 2 }),
});

describe("a decoder's next step", () => {
  it('soon outputs every wanted picture that can be decoded, and gives up the others', async () => {
    const orders = fc.array(order, { maxLength: 6 });
    const property = fc.property(tracks(gop), traits, orders, (track, traits, orders) => {
      const decoder = new ModelDecoder(track, traits);
      const needOf = (picture) => track.needs[track.sampleOf[picture]];
      // The samples from its keyframe, a few before that, and those that push it out.
      const costOf = (picture) =>
        needOf(picture) < 0 ? 2 * MAX_DELAY : track.sampleOf[picture] - needOf(picture) + 40;

      for (const { pictures, drain, replacedAfter } of orders) {
        const wanted = [...new Set(pictures.map((n) => n % track.count))];
        const limit = wanted.reduce((sum, picture) => sum + costOf(picture), 0);
        decoder.givenUp = [];
        const left = decoder.run(wanted, drain, replacedAfter ?? limit);
        if (drain === 'flush') expect(decoder.steps).not.to.include('push');
        if (replacedAfter !== null) continue;
        expect(left, `still wanted after ${decoder.steps}`).to.eql([]);
        expect(decoder.givenUp).to.have.members(wanted.filter((picture) => needOf(picture) < 0));
      }
    });
    await fc.assert(property, { numRuns: 1000 });
  });

  it('plays forwards with one start, feeding each sample once', async () => {
    await fc.assert(
      fc.property(tracks(intactGop), traits, (track, traits) => {
        const decoder = new ModelDecoder(track, traits);
        const decodable = upTo(track.count).filter((n) => track.needs[track.sampleOf[n]] >= 0);
        expect(decoder.run(decodable, 'push', 2 * track.count + 1)).to.eql([]);
        const feeds = decoder.steps.filter((step) => !['push', 'flush', 'wait'].includes(step));
        const lastSample = Math.max(...decodable.map((picture) => track.sampleOf[picture]));
        expect(feeds).to.eql(['start', ...Array(lastSample).fill('feed')]);
      }),
    );
  });

  it('is to wait when no picture is wanted', async () => {
    await fc.assert(
      fc.property(tracks(gop), traits, order, (track, traits, { pictures, drain }) => {
        const decoder = new ModelDecoder(track, traits);
        decoder.run([pictures[0] % track.count], drain, pictures.length);
        const step = nextStep(track, decoder.position, [], drain, traits.restartsSlowly);
        expect(step).to.eql({ do: 'wait' });
      }),
    );
  });
});
