// One worker writes one take or one movie. A take with audio has a second, which mixes that.

import { expose, transfer } from 'comlink';
import { settle, toError, toFailure, type Failure, type Outcome } from '../outcome.js';
import { sleep } from '../sleep.js';
import { deviceFor } from './gpu.js';
import type { Sample } from './movie/accumulator.js';
import { Darkroom, type DarkroomPlan, type Print } from './movie/darkroom.js';
import type { Pointer } from './picture/composer.js';
import type { Plan, Processor } from './plan.js';
import { startMixing, type Mixing, type SoundReceiver } from './sound/mixing.js';
import type { Stereo } from './sound/stereo.js';
import { finish } from './store/finish.js';
import { TakeFolder, type Header } from './store/take-folder.js';
import { Writer } from './writer.js';

let writer: Writer;
let mixing: Mixing;
let darkroom: Darkroom;

async function handOver(printing: Promise<Print | undefined>): Promise<Outcome<Print | undefined>> {
  const outcome = await settle(() => printing);
  const { pixels, preview } = ('value' in outcome && outcome.value) || {};
  return transfer(
    outcome,
    [pixels?.buffer, preview].filter((part) => !!part),
  );
}

const soundReceiver: SoundReceiver = {
  describeSound: (config) => writer.sink.describe('sound', config),
  addSoundPacket: (packet) => writer.sink.add(packet),
  failSound: (failure) => writer.sink.fail(toError(failure)),
};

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
  add: (index: number, sent: number, frame: VideoFrame, pointer?: Pointer) =>
    writer.pictures.add(index, frame, pointer, sent),
  repeat: (index: number, sent: number, pointer?: Pointer) =>
    writer.pictures.repeat(index, pointer, sent),
  ...soundReceiver,
  soundLength: () => writer.soundLength,

  // The worker that mixes.
  startMixing: (...args: Parameters<typeof startMixing>) =>
    settle(async () => (mixing = await startMixing(...args)).encoder.codec),
  run: (time: number, from: number) => mixing.live.placers.forEach((each) => each.run(time, from)),
  hold: (at: number) => mixing.live.placers.forEach((each) => each.hold(at)),
  finishMixing: () => mixing.finish(),

  /** Gives whether it works on the GPU. */
  async openDarkroom(plan: DarkroomPlan): Promise<boolean> {
    const device = await deviceFor(plan.processor);
    darkroom = new Darkroom(plan, writer, device);
    return device !== undefined;
  },
  expose: (sample: Sample | ImageBitmap) => settle(() => darkroom.expose(sample)),
  clear: () => darkroom.clear(),
  develop: (index: number) => handOver(darkroom.develop(index)),
  print: (index: number, pixels: Uint8Array<ArrayBuffer>) =>
    handOver(darkroom.print(index, pixels)),
  pass: (index: number, sample: VideoFrame) => handOver(darkroom.pass(index, sample)),
  addSound: (sound: Stereo) => writer.sound!.encode(sound),
  finishDarkroom: () => settle(() => darkroom.finish()),

  async close(length: number): Promise<Failure | undefined> {
    await writer.close(length);
    return writer.failure && toFailure(writer.failure);
  },
  finish: (id: string, header: Header) => settle(() => finish(new TakeFolder(id), header)),

  now: () => performance.now(),
  sleep,
};

export type WriterSide = typeof side;

expose(side);
