// Tells the pickers in all of this origin's tabs that some library has changed. It does not say
// which: a host's own library has no name that two tabs could compare, and listing again is cheap.

const CHANNEL = 'framewell-library-changes';

export function announceChange(): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(null);
  channel.close();
}

/** Calls `listener` after each change, until `signal` aborts. */
export function watchChanges(listener: () => void, signal: AbortSignal): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = listener;
  signal.addEventListener('abort', () => channel.close());
  // Another origin or another machine may have changed it while the user was away.
  document.addEventListener('visibilitychange', () => document.hidden || listener(), { signal });
}
