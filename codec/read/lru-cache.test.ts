import { expect } from 'chai';
import { fc } from '../../test/support/checks.js';
import { LruCache } from './lru-cache.js';

const total = (entries) => entries.reduce((sum, { bytes }) => sum + bytes, 0);

describe('the LRU cache', () => {
  it('drops the least recently used entries that are not needed, until it is within its limit', async () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });
    const event = fc.tuple(fc.constantFrom('use', 'use', 'remove', 'need', 'trim'), fc.nat(200));
    await fc.assert(
      fc.property(sizes, fc.array(event, { maxLength: 60, size: 'max' }), (sizes, events) => {
        let limit = Infinity;
        const cache = new LruCache(() => limit);
        const dropped = [];
        const entries = sizes.map((bytes) => ({
          bytes,
          needed: false,
          isNeeded() {
            return this.needed;
          },
          drop() {
            dropped.push(this);
            cache.remove(this);
          },
        }));
        /** The least recently used comes first. */
        let kept = [];

        for (const [type, n] of events) {
          const entry = entries[n % entries.length];
          if (type === 'need') entry.needed = !entry.needed;
          if (type === 'use' || type === 'remove') {
            cache[type](entry);
            kept = kept.filter((other) => other !== entry).concat(type === 'use' ? [entry] : []);
          }
          if (type === 'trim') {
            limit = n;
            cache.trim();
            const spare = kept.filter(({ needed }) => !needed);
            const excess = total(kept) - limit;
            const expected = spare.filter((_, i) => total(spare.slice(0, i)) < excess);
            expect(dropped.splice(0)).to.have.ordered.members(expected);
            kept = kept.filter((other) => !expected.includes(other));
          }
          expect(cache.bytes).to.equal(total(kept));
        }
      }),
    );
  });
});
