import { FramewellError, messageOf } from './errors.js';
import { settings } from './settings.js';

const WORKERS = {
  decode: 'workerUrl',
  write: 'writerUrl',
  matroska: 'matroskaUrl',
} as const;

/** Starts a worker from its embedded `source`, or from where the host serves it. */
export function startWorker(
  name: keyof typeof WORKERS,
  source: string,
  onFailure: (error: FramewellError) => void,
): Worker {
  const failed = (detail = 'it could not be loaded'): FramewellError =>
    new FramewellError(
      'worker-failed',
      `The video worker failed (${detail}). If the page's Content-Security-Policy forbids workers ` +
        `from a Blob, serve framewell/${name}-worker.js and pass its address to ` +
        `configure({ ${WORKERS[name]} }).`,
    );
  const embedded = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  try {
    const worker = new Worker(settings[WORKERS[name]] ?? embedded, { name: `framewell ${name}` });
    worker.onerror = (event) => {
      event.preventDefault();
      onFailure(failed(event.message));
    };
    return worker;
  } catch (error) {
    throw failed(messageOf(error));
  } finally {
    URL.revokeObjectURL(embedded);
  }
}
