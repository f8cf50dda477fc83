import { expect } from 'chai';
import { fc, upTo } from '../../../test/support/checks.js';
import { DecoderPool } from './decoder-pool.js';

const sum = (clients) => clients.reduce((total, { decoders }) => total + decoders, 0);
/** The pool acts in microtasks, and an eviction may queue another. */
const settle = async () => {
  for (let turn = 0; turn < 5; turn++) await null;
};

/** A pool whose clients act as decode sessions do. They keep their own lists, and record each broken rule. */
function poolWith(limit, kinds) {
  const pool = Object.assign(new DecoderPool(), { limit });
  const [holders, queue, justEvicted, faults] = [new Set(), new Set(), new Set(), []];
  const check = (holds, rule) => holds || faults.push(rule);
  const clients = kinds.map((kind) => ({
    ...kind,
    canYield: false,
    hasWork: false,
    turns: 0,
    ask() {
      this.hasWork = true;
      check(pool.admit(this) === holders.has(this), 'only a holder is admitted at once');
      if (!holders.has(this)) queue.add(this);
    },
    close() {
      this.hasWork = false;
      holders.delete(this);
      queue.delete(this);
      pool.leave(this);
    },
    resume() {
      // A client that was evicted to make room for this one does not take that room back.
      const rivals = [...queue].filter((other) => other === this || !justEvicted.has(other));
      justEvicted.clear();
      const first = rivals.find(({ playing }) => playing) ?? rivals[0];
      check(this === first, 'playing clients come first, and then the longest waiting');
      queue.delete(this);
      holders.add(this);
      check(holders.size === 1 || sum([...holders]) <= pool.limit, 'the limit is kept');
      this.canYield = false;
      this.turns++;
    },
    evict() {
      check(holders.has(this) && this.canYield, 'only a holder that can yield is evicted');
      const allPlay = [...holders].every(({ playing }) => playing);
      check(!this.playing || allPlay, 'playing clients are evicted last');
      const { hasWork } = this;
      this.close();
      justEvicted.add(this);
      if (hasWork) this.ask();
    },
  }));

  async function endTurns({ finished }) {
    for (const holder of holders) Object.assign(holder, { canYield: true, hasWork: !finished });
    pool.rebalance();
    await settle();
  }
  return { pool, clients, holders, queue, faults, endTurns };
}

const limits = fc.integer({ min: 1, max: 5 });
const kind = fc.record({ decoders: fc.constantFrom(1, 1, 2), playing: fc.boolean() });
const kinds = fc.array(kind, { minLength: 1, maxLength: 7 });

describe('the decoder pool', () => {
  it('keeps its limit, its priorities and its count, whatever its clients do', async () => {
    const event = fc.record({
      type: fc.constantFrom('ask', 'ask', 'close', 'idle', 'yield', 'play', 'limit'),
      n: fc.nat(99),
      settles: fc.boolean(),
    });
    const events = fc.array(event, { maxLength: 60, size: 'max' });
    await fc.assert(
      fc.property(limits, kinds, events, async (limit, kinds, events) => {
        const { pool, clients, holders, queue, faults, endTurns } = poolWith(limit, kinds);
        for (const { type, n, settles } of events) {
          const client = clients[n % clients.length];
          if (type === 'ask' || type === 'close') client[type]();
          if (type === 'idle') Object.assign(client, { canYield: true, hasWork: false });
          if (type === 'yield') client.canYield = true;
          if (type === 'play') client.playing = !client.playing;
          if (type === 'limit') pool.limit = 1 + (n % 5);
          pool.rebalance();
          if (settles) await settle();
          expect(pool.size).to.equal(sum([...holders]));
        }

        // Each round serves at least one waiting client, and one more applies a lowered limit.
        for (let round = 0; round <= clients.length; round++) await endTurns({ finished: true });
        expect([faults, queue.size]).to.eql([[], 0]);
        if (holders.size > 1) expect(pool.size).to.be.at.most(pool.limit);
      }),
    );
  });

  it('gives turns to all clients of equal priority, although none ever finishes', async () => {
    await fc.assert(
      fc.property(limits, kinds, fc.boolean(), async (limit, kinds, playing) => {
        const equals = kinds.map((kind) => ({ ...kind, playing }));
        const { clients, holders, faults, endTurns } = poolWith(limit, equals);
        for (const client of clients) client.ask();
        for (let lap = 0; lap < 3; lap++) {
          for (const client of clients) client.turns = Number(holders.has(client));
          for (let round = 0; round < clients.length; round++) await endTurns({ finished: false });
          expect(clients.filter(({ turns }) => turns === 0)).to.eql([]);
        }
        expect(faults).to.eql([]);
      }),
    );
  });

  it('evicts the least recently used client, and no more than it must', async () => {
    const uses = fc.array(fc.nat(99));
    await fc.assert(
      fc.property(limits, uses, async (limit, uses) => {
        const alike = upTo(limit + 1).map(() => ({ decoders: 1, playing: false }));
        const { clients, holders, endTurns } = poolWith(limit, alike);
        const [newcomer, ...others] = clients;
        for (const client of others) client.ask();
        await settle();
        const used = [...others, ...uses.map((n) => others[n % limit])];
        for (const client of used) client.ask();
        newcomer.ask();
        await endTurns({ finished: true });

        const oldest = others.reduce((a, b) => (used.lastIndexOf(a) < used.lastIndexOf(b) ? a : b));
        expect([...holders]).to.have.members(clients.filter((client) => client !== oldest));
      }),
    );
  });
});
