// One worker writes one take, movie or export. A take with audio starts this script again, as its mixing worker.

import { transfer } from 'comlink';
import { fromErrorData, toErrorData, type ErrorData } from '../workers/errors.js';
import { exposeCalls } from '../workers/expose-calls.js';
import type { Splicer } from './export/splicer.js';
import { deviceFor } from './gpu.js';
import type { Sample } from './movie/accumulator.js';
import { FrameAccumulator } from './movie/frame-accumulator.js';
import type { AccumulatorPlan, WrittenFrame } from './movie/frame-accumulator.js';
import type { EncodedPacket } from './packets.js';
import type { Pointer } from './picture/composer.js';
import type { Codecs, WritePlan, Processor } from './plan.js';
import { startMixing, type Mixing, type AudioReceiver } from './audio/mixing.js';
import type { Stereo } from './audio/stereo.js';
import { finish } from './store/finish.js';
import { TakeFolder, type Header } from './store/take-folder.js';
import { Writer } from './writer.js';

let writer: Writer;
let mixing: Mixing;
let accumulator: FrameAccumulator;

function transferred(frame: WrittenFrame | undefined): WrittenFrame | undefined {
  const parts = [frame?.pixels?.buffer, frame?.preview].filter((part) => !!part);
  return frame && transfer(frame, parts);
}

const audioReceiver: AudioReceiver = {
  describeAudio: (config) => writer.sink.describe('sound', config),
  addAudioPacket: (packet) => writer.sink.add(packet),
  failAudio: (failure) => writer.sink.fail(fromErrorData(failure)),
};

const calls = {
  async open(
    id: string,
    plan: WritePlan,
    processor: Processor | undefined,
    onFailure: (failure: ErrorData) => void,
  ): Promise<Codecs> {
    const device = await deviceFor(processor);
    writer = await Writer.open(new TakeFolder(id), plan, device, (error) =>
      onFailure(toErrorData(error)),
    );
    return writer.codecs;
  },
  add: (index: number, sent: number, frame: VideoFrame, pointer?: Pointer) =>
    writer.pictures.add(index, frame, pointer, sent),
  repeat: (index: number, sent: number, pointer?: Pointer) =>
    writer.pictures.repeat(index, pointer, sent),
  ...audioReceiver,
  audioLength: () => writer.audioLength,

  // Calls for the mixing worker.
  startMixing: async (...args: Parameters<typeof startMixing>) =>
    (mixing = await startMixing(...args)).encoder.codec,
  run: (time: number, from: number) => mixing.live.aligners.forEach((each) => each.run(time, from)),
  hold: (at: number) => mixing.live.aligners.forEach((each) => each.hold(at)),
  finishMixing: () => mixing.finish(),

  // Calls for a movie's frames.
  /** Returns whether the samples will be averaged on the GPU. */
  async openAccumulator(plan: AccumulatorPlan): Promise<boolean> {
    const device = await deviceFor(plan.processor);
    accumulator = new FrameAccumulator(plan, writer, device);
    return device !== undefined;
  },
  addSample: (sample: Sample | ImageBitmap) => accumulator.addSample(sample),
  clearSamples: () => accumulator.clear(),
  writeAverage: (index: number) => accumulator.writeAverage(index).then(transferred),
  writePixels: (index: number, pixels: Uint8Array<ArrayBuffer>) =>
    accumulator.writePixels(index, pixels).then(transferred),
  writeSample: (index: number, sample: VideoFrame) =>
    accumulator.writeSample(index, sample).then(transferred),
  addAudio: (audio: Stereo) => writer.audio!.encode(audio),
  finishFrames: () => accumulator.finish(),

  // Calls for an export.
  admits: (record: Uint8Array) => writer.splicer!.admits(record),
  encodeFrame: (...frame: Parameters<Splicer['encode']>) => writer.splicer!.encode(...frame),
  copyPackets: (...packets: Parameters<Splicer['copy']>) => writer.splicer!.copy(...packets),
  encodeAudio: (audio: Stereo) => (writer.audio!.encode(audio), writer.audio!.drainTo(1)),

  copyAudio(packets: EncodedPacket[]) {
    for (const packet of packets) writer.sink.add(packet);
  },

  async close(length: number): Promise<ErrorData | undefined> {
    await writer.close(length);
    return writer.failure && toErrorData(writer.failure);
  },
  finish: (id: string, header: Header) => finish(new TakeFolder(id), header),
};

export type WriterCalls = typeof calls;

exposeCalls(calls);
