// Web Audio mixes down only 2, 4 and 6 channels. Of any other number it plays the first two, which
// leaves out the centre with the dialogue.

const [LEFT, RIGHT, CENTRE, BASS, REAR_LEFT, REAR_RIGHT] = [[0], [1], [2], [3], [4], [5]];
const REAR = [...REAR_LEFT, ...REAR_RIGHT];

/** By channel count: the 5.1 channels that each of the decoder's channels is mixed into. */
const LAYOUTS: Partial<Record<number, number[][]>> = {
  3: [LEFT, RIGHT, CENTRE],
  5: [LEFT, RIGHT, CENTRE, REAR_LEFT, REAR_RIGHT],
  7: [LEFT, RIGHT, CENTRE, BASS, REAR, REAR_LEFT, REAR_RIGHT],
  8: [LEFT, RIGHT, CENTRE, BASS, REAR_LEFT, REAR_RIGHT, REAR_LEFT, REAR_RIGHT],
};
/** AAC's four-channel layout. In other codecs, four channels are quad, which Web Audio knows. */
const AAC_4_0 = [LEFT, RIGHT, CENTRE, REAR];

type Channels = Float32Array<ArrayBuffer>[];

/** The same audio in a layout that Web Audio knows. */
export function inKnownLayout(channels: Channels, codec: string): Channels {
  const isAac4 = channels.length === 4 && codec.startsWith('mp4a');
  const layout = isAac4 ? AAC_4_0 : LAYOUTS[Math.min(8, channels.length)];
  if (!layout) return channels;
  const mixed = Array.from({ length: 6 }, () => new Float32Array(channels[0].length));
  channels.forEach((samples, channel) => {
    const places = layout[channel] ?? REAR;
    const gain = Math.sqrt(1 / places.length);
    for (const place of places) samples.forEach((sample, i) => (mixed[place][i] += sample * gain));
  });
  return mixed;
}
