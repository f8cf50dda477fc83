// The writing worker, with encoders that act out what this machine's cannot. Its query asks for:
// - `no=avc1`: no support for codecs that start so;
// - `hardware`: a hardware encoder that states no colour, or with `hardware=broken` one that fails;
// - `failAt=N`, `reclaimAt=N`: an error at the Nth frame;
// - `pad=BYTES`: that much filler in each packet;
// - `slow=MS`: that long for each frame;
// - `aac`: an AAC encoder with a delay of three packets, which knows only silence and one tone;
// - `crashMixer`: an uncaught error in the worker that mixes the audio, once it has encoded 0.3 s;
// - `failFinish`: storage that cannot open the finished file;
// - `loseDeviceAt=N`: a GPU device that is lost at its Nth submit;
// - `hangAt=N`: one that answers no read from the Nth on.

import '../../codec/write/worker.js';

const query = new URLSearchParams(location.search);
const number = (name) => Number(query.get(name) ?? NaN);
let frames = 0;

const inSoftware = (config) =>
  query.has('hardware') ? { ...config, hardwareAcceleration: 'no-preference' } : config;

function padded(chunk) {
  if (!query.has('pad')) return chunk;
  const data = new Uint8Array(chunk.byteLength + number('pad')).fill(0xff);
  chunk.copyTo(data);
  new DataView(data.buffer).setUint32(chunk.byteLength, number('pad') - 4);
  // H.264's filler unit, and its end.
  data[chunk.byteLength + 4] = 12;
  data[data.length - 1] = 0x80;
  return new EncodedVideoChunk({ type: chunk.type, timestamp: chunk.timestamp, data });
}

globalThis.VideoEncoder = class extends VideoEncoder {
  #error;
  #broken = false;

  static async isConfigSupported(config) {
    return config.codec.startsWith(query.get('no'))
      ? { supported: false }
      : super.isConfigSupported(inSoftware(config));
  }
  constructor(init) {
    super({ ...init, output: (chunk, metadata) => init.output(padded(chunk), metadata) });
    this.#error = init.error;
  }
  configure(config) {
    this.#broken =
      query.get('hardware') === 'broken' && config.hardwareAcceleration === 'prefer-hardware';
    super.configure(inSoftware(config));
  }
  encode(frame, options) {
    frames++;
    if (this.#broken || frames === number('failAt')) return this.#die('EncodingError', 'It broke.');
    for (const end = performance.now() + number('slow'); performance.now() < end;);
    if (!query.has('hardware')) super.encode(frame, options);
    else void this.#encodeUntagged(frame, options);
    if (frames === number('reclaimAt')) {
      setTimeout(() => this.#die('QuotaExceededError', 'Codec reclaimed due to inactivity.'), 200);
    }
  }
  #encodeUntagged({ codedWidth, codedHeight, timestamp }, options) {
    const colorSpace = {
      matrix: 'smpte170m',
      primaries: 'smpte170m',
      transfer: 'iec61966-2-1',
      fullRange: true,
    };
    const init = { format: 'I420', codedWidth, codedHeight, timestamp, colorSpace };
    const frame = new VideoFrame(new Uint8Array(codedWidth * codedHeight * 1.5), init);
    super.encode(frame, options);
    frame.close();
  }
  #die(name, message) {
    this.close();
    this.#error(new DOMException(message, name));
  }
};

if (query.has('aac')) {
  const packets = {};
  globalThis.AudioEncoder = class extends EventTarget {
    encodeQueueSize = 0;
    #output;
    #samples = Array(3 * 1024).fill(0);
    #count = 0;

    static async isConfigSupported({ sampleRate }) {
      const adts = new Uint8Array(
        await (await fetch('/media/silence-then-tone.aac')).arrayBuffer(),
      );
      const all = [];
      for (let at = 0; at < adts.length;) {
        const length = ((adts[at + 3] & 3) << 11) | (adts[at + 4] << 3) | (adts[at + 5] >> 5);
        all.push(adts.slice(at + 7, (at += length)));
      }
      Object.assign(packets, { silence: all[5], tone: all[35] });
      return { supported: sampleRate === 44_100 || sampleRate === 48_000 };
    }
    constructor({ output }) {
      super();
      this.#output = output;
    }
    configure() {}
    close() {}
    async flush() {}
    encode(data) {
      const samples = new Float32Array(data.numberOfFrames);
      data.copyTo(samples, { planeIndex: 0, format: 'f32-planar' });
      this.#samples = this.#samples.concat([...samples]);
      const decoderConfig = {
        codec: 'mp4a.40.2',
        sampleRate: 48_000,
        numberOfChannels: 2,
        description: Uint8Array.of(0x11, 0x90),
      };
      while (this.#samples.length >= 1024) {
        const loud = this.#samples.splice(0, 1024).some((value) => value > 0.5);
        const times = { timestamp: (this.#count++ * 1024e6) / 48_000, duration: 1024e6 / 48_000 };
        const data = loud ? packets.tone : packets.silence;
        this.#output(new EncodedAudioChunk({ type: 'key', ...times, data }), { decoderConfig });
      }
    }
  };
}

if (query.has('crashMixer')) {
  const { copyTo } = EncodedAudioChunk.prototype;
  EncodedAudioChunk.prototype.copyTo = function (...args) {
    if (this.timestamp >= 3e5) reportError(new Error('crashed on request'));
    return copyTo.apply(this, args);
  };
}

if (query.has('failFinish')) {
  const { createSyncAccessHandle } = FileSystemFileHandle.prototype;
  FileSystemFileHandle.prototype.createSyncAccessHandle = async function () {
    if (this.name.startsWith('video.')) throw new DOMException('It broke.', 'UnknownError');
    return createSyncAccessHandle.call(this);
  };
}

if (query.has('loseDeviceAt')) {
  const { requestDevice } = GPUAdapter.prototype;
  const losses = query.get('loseDeviceAt').split(',').map(Number);
  let submits = 0;
  GPUAdapter.prototype.requestDevice = async function (...args) {
    const device = await requestDevice.apply(this, args);
    const submit = device.queue.submit.bind(device.queue);
    device.queue.submit = (commands) =>
      losses.includes(++submits) ? device.destroy() : submit(commands);
    return device;
  };
}

if (query.has('hangAt')) {
  const { mapAsync } = GPUBuffer.prototype;
  let reads = 0;
  GPUBuffer.prototype.mapAsync = function (...args) {
    return ++reads < number('hangAt') ? mapAsync.apply(this, args) : new Promise(() => {});
  };
}
