// One worker writes one take or one movie.

import { expose } from 'comlink';
import { settle, toFailure, type Failure } from '../outcome.js';
import { deviceFor } from './gpu.js';
import type { Pointer } from './picture/composer.js';
import type { Plan, Processor } from './plan.js';
import { LiveSound, type SoundTap } from './sound/live-sound.js';
import { finish } from './store/finish.js';
import { TakeFolder, type Header } from './store/take-folder.js';
import { Writer } from './writer.js';

let writer: Writer;
let live: LiveSound | undefined;

const side = {
  open: (
    id: string,
    plan: Plan,
    processor: Processor | undefined,
    onFailure: (failure: Failure) => void,
  ) =>
    settle(async () => {
      const device = await deviceFor(processor);
      writer = await Writer.open(new TakeFolder(id), plan, device, (error) =>
        onFailure(toFailure(error)),
      );
      return writer.codecs;
    }),
  add: (index: number, frame: VideoFrame, pointer?: Pointer) => writer.add(index, frame, pointer),
  repeat: (index: number, pointer?: Pointer) => writer.repeat(index, pointer),

  listen: (tap: SoundTap) => void (live = new LiveSound(tap, writer.sound!)),
  run: (time: number, from: number) => live?.placer.run(time, from),
  hold: (at: number) => live?.placer.hold(at),

  async close(length: number): Promise<Failure | undefined> {
    await live?.finish();
    await writer.close(length);
    return writer.failure && toFailure(writer.failure);
  },
  finish: (id: string, header: Header) => settle(() => finish(new TakeFolder(id), header)),

  now: () => performance.now(),
  sleep: (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms)),
};

export type WriterSide = typeof side;

expose(side);
