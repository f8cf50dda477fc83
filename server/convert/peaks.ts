import type { Readable } from 'node:stream';
import { packPeak, PEAKS_PER_SECOND } from '../../core/formats/preview.js';
import { input, run, words } from '../ffmpeg/run.js';

const SAMPLE_RATE = 48_000;

/** The audio's loudest sample in each hundredth of a second, packed. */
export async function measurePeaks(
  path: string,
  { channels, seconds }: { channels: number; seconds: number },
  signal?: AbortSignal,
): Promise<Uint8Array> {
  const loudest = new Uint16Array(Math.ceil(seconds * PEAKS_PER_SECOND));
  const samplesPerPeak = (channels * SAMPLE_RATE) / PEAKS_PER_SECOND;
  const read = (output: Readable): void => {
    let count = 0;
    let rest = Buffer.alloc(0);
    output.on('data', (chunk: Buffer) => {
      const bytes = Buffer.concat([rest, chunk]);
      rest = bytes.subarray(bytes.length & ~1);
      for (let at = 0; at + 1 < bytes.length; at += 2) {
        const level = Math.abs(bytes.readInt16LE(at));
        const peak = Math.floor(count++ / samplesPerPeak);
        if (level > loudest[peak]) loudest[peak] = level;
      }
    });
  };
  // Audio that starts late is padded, so that a sample's number is its time.
  const output = words(`-map 0:a:0 -af aresample=${SAMPLE_RATE}:async=1:first_pts=0 -f s16le -`);
  await run('ffmpeg', ['-nostdin', '-copyts', ...input(path), ...output], signal, { read });
  return Uint8Array.from(loudest, (level) => packPeak(level / 2 ** 15));
}
