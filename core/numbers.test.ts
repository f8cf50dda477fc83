import { expect } from 'chai';
import { fc } from '../test/support/checks.js';
import { nearestFirst } from './numbers.js';

describe('the nearest first', () => {
  it('orders a list as sorting by distance does', async () => {
    await fc.assert(
      fc.property(fc.uniqueArray(fc.nat(99)), fc.nat(99), (list, value) => {
        list.sort((a, b) => a - b);
        const sorted = list.toSorted((a, b) => Math.abs(a - value) - Math.abs(b - value));
        expect([...nearestFirst(list, value)]).to.eql(sorted);
      }),
    );
  });
});
