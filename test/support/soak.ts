/** True in `npm run soak`, which also runs each file that imports this, with its slow tests and more rounds. */
export const SOAK = process.env.SOAK === '1';

/** Gives `it` or `describe` in the soak, and otherwise a function that declares nothing. */
export const soakOnly = (declare) => (SOAK ? declare : () => {});
