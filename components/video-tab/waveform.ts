import { isOutage, type FramewellError } from '../../codec/errors.js';
import type { VideoFile } from '../../codec/read/video-file.js';
import type { View } from './viewport.js';

const PEAKS_PER_SECOND = 400;
/** Short enough that the worker is soon free for a picture. */
const CHUNK_SECONDS = 4;
const CHUNK_PEAKS = CHUNK_SECONDS * PEAKS_PER_SECOND;
/** A second level of one peak per this many keeps a wide view quick. */
const COARSE = 80;
const COLUMN_PIXELS = 2;

/** Outlines the sound's loudness, and fetches the parts of it that were lacking. */
export class Waveform {
  readonly #file: VideoFile;
  readonly #fetched: Uint8Array;
  readonly #fine: Uint8Array;
  readonly #coarse: Uint8Array;
  #view: View = { start: 0, span: 0 };
  #undecodable = false;

  constructor(file: VideoFile) {
    this.#file = file;
    this.#fetched = new Uint8Array(
      file.hasAudio ? Math.ceil(file.timeline.duration / CHUNK_SECONDS) : 0,
    );
    this.#fine = new Uint8Array(this.#fetched.length * CHUNK_PEAKS);
    this.#coarse = new Uint8Array(this.#fine.length / COARSE);
  }

  /** An SVG path across `width` pixels, from -1 to 1 in height. */
  outline(view: View, width: number): string {
    this.#view = view;
    const perColumn = (view.span * PEAKS_PER_SECOND * COLUMN_PIXELS) / width;
    const [peaks, scale] = perColumn > 2 * COARSE ? [this.#coarse, COARSE] : [this.#fine, 1];
    const above = [];
    const below = [];
    for (let column = 0; column * COLUMN_PIXELS <= width; column++) {
      const from = (view.start * PEAKS_PER_SECOND + column * perColumn) / scale;
      const part = peaks.subarray(Math.floor(from), Math.ceil(from + perColumn / scale));
      // A square root lets quiet sound show beside loud.
      const height = Math.max(0.02, Math.sqrt(loudest(part) / 255)).toFixed(2);
      above.push(`${column * COLUMN_PIXELS} -${height}`);
      below.push(`${column * COLUMN_PIXELS} ${height}`);
    }
    return `M${[...above, ...below.reverse()].join(' ')}z`;
  }

  /** Fetches one part that the last outline lacked. Returns false if there was none, and rejects in an outage. */
  async fetchOne(): Promise<boolean> {
    const { start, span } = this.#view;
    const chunk = this.#fetched.indexOf(0, Math.floor(start / CHUNK_SECONDS));
    const from = chunk * CHUNK_SECONDS;
    if (chunk < 0 || from >= start + span || this.#undecodable) return false;

    const peaks = await this.#file
      .peaks(from, from + CHUNK_SECONDS, CHUNK_PEAKS)
      .catch((error: FramewellError) => {
        if (isOutage(error)) throw error;
        this.#undecodable = error.code === 'unsupported-codec';
        return new Uint8Array(CHUNK_PEAKS);
      });
    this.#fetched[chunk] = 1;
    this.#fine.set(peaks, chunk * CHUNK_PEAKS);
    for (let at = 0; at < CHUNK_PEAKS; at += COARSE) {
      this.#coarse[(chunk * CHUNK_PEAKS + at) / COARSE] = loudest(peaks.subarray(at, at + COARSE));
    }
    return true;
  }
}

const loudest = (peaks: Uint8Array): number => peaks.reduce((a, b) => Math.max(a, b), 0);
