import { browserProblem } from '../codec/check-browser.js';
import type { FramewellError } from '../core/errors.js';

export interface Capabilities {
  /** Why no video can play in this browser, with a message for the user. Undefined if video can play. */
  problem?: FramewellError;
  /** Which video codecs can be decoded. */
  decode: Record<'h264' | 'hevc' | 'vp9' | 'av1', boolean>;
  /** Which video and audio codecs can be encoded. */
  encode: Record<'h264' | 'vp9' | 'aac' | 'opus', boolean>;
  /** Whether there is a WebGPU adapter, which the renderer needs for shaders. */
  webgpu: boolean;
  /** Whether takes and movies can be made. */
  record: boolean;
  /** Whether the whole tab can be recorded. */
  recordTab: boolean;
  /** Whether a single element other than a canvas can be recorded. */
  recordElement: boolean;
}

const VIDEO = {
  h264: 'avc1.640028',
  hevc: 'hvc1.1.6.L120.90',
  vp9: 'vp09.00.40.08',
  av1: 'av01.0.08M.08',
};

/** Finds out what this browser can do, testing the codecs at 1080p. It never rejects, not even in Node. */
export async function capabilities(): Promise<Capabilities> {
  const works = (ask: () => Promise<unknown>): Promise<boolean> =>
    Promise.resolve()
      .then(ask)
      .then(Boolean, () => false);
  const supported = (ask: () => Promise<{ supported?: boolean }>): Promise<boolean> =>
    works(async () => (await ask()).supported);
  const decodes = (codec: string): Promise<boolean> =>
    supported(() => VideoDecoder.isConfigSupported({ codec }));
  const encodes = (codec: string): Promise<boolean> =>
    supported(() => VideoEncoder.isConfigSupported({ codec, width: 1920, height: 1080 }));
  const encodesAudio = (codec: string): Promise<boolean> =>
    supported(() =>
      AudioEncoder.isConfigSupported({ codec, sampleRate: 48_000, numberOfChannels: 2 }),
    );

  const encode = {
    h264: await encodes(VIDEO.h264),
    vp9: await encodes(VIDEO.vp9),
    aac: await encodesAudio('mp4a.40.2'),
    opus: await encodesAudio('opus'),
  };
  const record =
    !browserProblem('encode') &&
    (encode.h264 || encode.vp9) &&
    (await works(() => navigator.storage.getDirectory()));
  const recordTab = record && 'getDisplayMedia' in navigator.mediaDevices;
  return {
    problem: browserProblem('decode'),
    decode: {
      h264: await decodes(VIDEO.h264),
      hevc: await decodes(VIDEO.hevc),
      vp9: await decodes(VIDEO.vp9),
      av1: await decodes(VIDEO.av1),
    },
    encode,
    webgpu: await works(() => navigator.gpu.requestAdapter()),
    record,
    recordTab,
    recordElement: recordTab && 'RestrictionTarget' in globalThis,
  };
}
