/** Random, so that something made later never gets the id of something that was removed. */
export function randomId(): string {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);
}
