/** A hidden page slows this down to a second or more. A worker does not. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
