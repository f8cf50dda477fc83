/** The left and the right samples. */
export type Stereo = Float32Array[];

/** The sample rate of movies and exports. */
export const SAMPLE_RATE = 48_000;

export const silence = (length: number): Stereo => [
  new Float32Array(length),
  new Float32Array(length),
];

/** The caller closes the AudioData. `start` is in samples. */
export function toAudioData([left, right]: Stereo, sampleRate: number, start: number): AudioData {
  const data = new Float32Array(left.length * 2);
  data.set(left);
  data.set(right, left.length);
  return new AudioData({
    format: 'f32-planar',
    sampleRate,
    numberOfChannels: 2,
    numberOfFrames: left.length,
    timestamp: Math.round((start / sampleRate) * 1e6),
    data,
  });
}

/** Closes the data. */
export function toStereo(data: AudioData): Stereo {
  const stereo = silence(data.numberOfFrames);
  stereo.forEach((samples, side) => {
    const planeIndex = Math.min(side, data.numberOfChannels - 1);
    data.copyTo(samples, { planeIndex, format: 'f32-planar' });
  });
  data.close();
  return stereo;
}

/** Mixes 1, 2, 4 or 6 channels to stereo, as Web Audio does. */
export function mixDown(channels: Float32Array[]): Stereo {
  const [left, right = left, ...more] = channels;
  if (more.length === 0) return [left, right];
  return [left, right].map((front, side) =>
    more.length === 2
      ? front.map((sample, i) => (sample + more[side][i]) / 2)
      : front.map((sample, i) => sample + Math.SQRT1_2 * (more[0][i] + more[2 + side][i])),
  );
}
