import { once } from 'node:events';
import { Command } from 'commander';
import { createVideoWorker } from '../server/index.js';
import { exitAfter, interruption } from './interruption.js';
import { wholeNumber } from './options.js';
import {
  conversionSettings,
  optionsFrom,
  setting,
  storeSettings,
  withSettings,
  type StoreFlags,
} from './settings.js';

export const workerCommand = withSettings(
  new Command('worker').description('convert the videos that servers put into a queue'),
  storeSettings(),
  conversionSettings(),
  [
    setting(
      '--grace <seconds>',
      'that a conversion has to end in after SIGTERM',
      wholeNumber,
    ).default(25),
  ],
).action(work);

async function work(settings: StoreFlags & { grace: number }): Promise<void> {
  const { queue = '', ...options } = optionsFrom(settings);
  const stop = interruption();
  const worker = await createVideoWorker({ ...options, queue });
  options.log('Waiting for videos', { level: 'info' });
  if (!stop.aborted) await once(stop, 'abort');
  const closing = worker
    .close(settings.grace)
    .then(() => options.log('Stopped', { level: 'info' }));
  await exitAfter(closing, settings.grace);
}
