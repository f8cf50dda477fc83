/** Settles as `work` does, or rejects with a signal's reason as soon as that aborts. */
export function unlessAborted<T>(
  work: Promise<T>,
  ...signals: (AbortSignal | undefined)[]
): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => {
      stopListening();
      reject(signals.find((signal) => signal?.aborted)!.reason as Error);
    };
    const stopListening = (): void =>
      signals.forEach((signal) => signal?.removeEventListener('abort', abort));
    for (const signal of signals) signal?.addEventListener('abort', abort);
    if (signals.some((signal) => signal?.aborted)) abort();
    work.then(resolve, reject).finally(stopListening);
  });
}
