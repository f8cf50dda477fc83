// WebCodecs does not report an encoder's delay (https://github.com/w3c/webcodecs/issues/626), so it is measured. For
// AAC it depends on the system: 2112 samples on macOS (https://github.com/Vanilagy/mediabunny/issues/444).

import { silence, toAudioData, toStereo } from './stereo.js';

const CLICK_AT = 0.1;
const LENGTH = 0.3;

/** Encodes and decodes a click, and returns how many seconds late it is. Undefined if the encoder does not work. */
export async function measureDelay(config: AudioEncoderConfig): Promise<number | undefined> {
  const { sampleRate } = config;
  const loudest = { level: 0.1, time: NaN };
  let decoded = 0;
  const decoder = new AudioDecoder({
    error() {},
    output(data) {
      const { sampleRate: rate } = data;
      const [samples] = toStereo(data);
      samples.forEach((level, i) => {
        if (level > loudest.level) Object.assign(loudest, { level, time: (decoded + i) / rate });
      });
      decoded += samples.length;
    },
  });
  const encoder = new AudioEncoder({
    error() {},
    output(chunk, { decoderConfig } = {}) {
      if (decoder.state === 'unconfigured') {
        // Given Opus's header, the decoder would take part of the delay off by itself.
        const description = config.codec === 'opus' ? undefined : decoderConfig!.description;
        decoder.configure({ ...decoderConfig!, description });
      }
      if (decoder.state === 'configured') decoder.decode(chunk);
    },
  });

  const audio = silence(Math.round(LENGTH * sampleRate));
  const clickAt = Math.round(CLICK_AT * sampleRate);
  // The click is smooth enough for any encoder's bandwidth, and has a single highest sample.
  for (const samples of audio) samples.set([0.1, 0.3, 0.6, 0.9, 0.6, 0.3, 0.1], clickAt - 3);
  const data = toAudioData(audio, sampleRate, 0);
  try {
    encoder.configure(config);
    encoder.encode(data);
    await encoder.flush();
    await decoder.flush();
    const delay = loudest.time - clickAt / sampleRate;
    return delay > -0.001 ? Math.max(0, delay) : undefined;
  } catch {
    return undefined;
  } finally {
    data.close();
    for (const codec of [encoder, decoder]) if (codec.state !== 'closed') codec.close();
  }
}
