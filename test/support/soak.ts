/** True in `npm run soak`, which also runs each file that imports this, with its slow tests and more rounds. */
export const SOAK = process.env.SOAK === '1';
