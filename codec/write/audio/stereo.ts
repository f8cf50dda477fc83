/** The left and the right samples. */
export type Stereo = Float32Array[];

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
