/** In a hidden page this takes a second or more, because timers are throttled. In a worker they are not. */
export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
