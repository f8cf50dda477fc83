import { expect } from 'chai';
import * as fc from 'fast-check';
import { FramewellError } from '../../core/errors.js';

const SEED = 20261231;
fc.configureGlobal({ seed: SEED, numRuns: 300 });
export { fc };

export const media = (name) => `/media/${name}`;
export const mediaBlob = async (name) => (await fetch(media(name))).blob();
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const nextDraw = () => new Promise(requestAnimationFrame);
export const upTo = (count) => [...Array(count).keys()];

/** The same order in every run. */
export function shuffled(list) {
  let state = SEED;
  const keyed = list.map((value) => ({ value, key: (state = (state * 48_271) % 2_147_483_647) }));
  return keyed.sort((a, b) => a.key - b.key).map(({ value }) => value);
}

/** Waits for a condition, and fails with its text if it does not come true. */
export async function until(condition, ms = 15_000) {
  const deadline = performance.now() + ms;
  while (!(await condition())) {
    if (performance.now() > deadline) expect.fail(`never came true: ${condition}`);
    await sleep(5);
  }
}

export function rejectionOf(promise) {
  return promise.then(
    () => expect.fail('expected a rejection'),
    (error) => error,
  );
}

export async function expectCode(work, code, message = /./) {
  const error = await rejectionOf(typeof work === 'function' ? (async () => work())() : work);
  expect(error).to.be.instanceOf(FramewellError);
  expect(error.code, error.message).to.equal(code);
  expect(error.message).to.match(message);
}

/** Returns a function that has what it is given closed at the end of the test. */
export function closing() {
  const open = [];
  afterEach(() => {
    for (const thing of open.splice(0).reverse()) thing.close();
  });
  return (thing) => (open.push(thing), thing);
}
