/** One word per test, for the totals of `npm test`. */
export default async function* words(events) {
  for await (const { type, data } of events) {
    if (data?.details?.type === 'suite') continue;
    if (type === 'test:pass') yield data.skip ? 'skipped\n' : 'passed\n';
    if (type === 'test:fail') yield 'failed\n';
  }
}
