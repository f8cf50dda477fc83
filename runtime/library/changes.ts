// The message does not say which library has changed: a host's own library has no name that two tabs could
// compare, and listing again is cheap.

const CHANNEL = 'framewell-library-changes';

/** Makes the pickers in all of this origin's tabs refresh. The two built-in libraries call it after each change. */
export function announceLibraryChange(): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.postMessage(null);
  channel.close();
}

/** Calls `listener` when a library may have changed: after an announcement, and when the tab is shown again. */
export function watchLibraryChanges(listener: () => void, signal: AbortSignal): void {
  const channel = new BroadcastChannel(CHANNEL);
  channel.onmessage = listener;
  signal.addEventListener('abort', () => channel.close());
  // Another origin or another machine may have changed it while the user was away.
  document.addEventListener('visibilitychange', () => document.hidden || listener(), { signal });
}
