import { isOutage, type FramewellError } from '../../core/errors.js';
import { clamp } from '../../core/numbers.js';
import type { Video } from '../../runtime/index.js';
import type { TimeRange } from './viewport.js';

const COLUMN_PIXELS = 2;
/** The time that one peak covers at zoom level 0. Each higher level doubles it. */
const PEAK_SECONDS = 0.01;
/** A tile is one call of `video.peaks`. At about this length, the waveform fills in visibly while audio is decoded. */
const TILE_SECONDS = 8;
const MAX_TILES = 2000;
/** Until a column's own level has loaded, it uses the first loaded level at one of these offsets. */
const FALLBACK_LEVELS = [0, 1, -1, 2, -2, 3, 4];

interface Tile {
  key: string;
  start: number;
  end: number;
  count: number;
}

const lengthAt = (level: number): number => PEAK_SECONDS * 2 ** level;

function tileAt(level: number, time: number): Tile {
  const count = clamp(Math.round(TILE_SECONDS / lengthAt(level)), 4, 256);
  const seconds = count * lengthAt(level);
  const n = Math.floor(time / seconds);
  return { key: `${level} ${n}`, start: n * seconds, end: (n + 1) * seconds, count };
}

/** Draws the audio's waveform, and fetches the peaks that are missing. */
export class Waveform {
  readonly #video: Video;
  /** Peaks by tile key, oldest first. */
  readonly #tiles = new Map<string, Float32Array>();
  #missing = new Map<string, Tile>();
  #undecodable = false;

  constructor(video: Video) {
    this.#video = video;
  }

  /** An SVG path across `width` pixels, from -1 to 1 in height. */
  outline(view: TimeRange, width: number): string {
    const perColumn = (view.span * COLUMN_PIXELS) / width;
    const level = Math.floor(Math.log2(perColumn / PEAK_SECONDS));
    const above = [];
    const below = [];
    this.#missing = new Map();
    for (let column = 0; column * COLUMN_PIXELS <= width; column++) {
      const from = view.start + column * perColumn;
      const tile = tileAt(level, from);
      if (!this.#tiles.has(tile.key)) this.#missing.set(tile.key, tile);
      const known =
        level + (FALLBACK_LEVELS.find((up) => this.#tiles.has(tileAt(level + up, from).key)) ?? 0);
      // The square root keeps quiet audio visible beside loud audio.
      const peak = this.#loudest(known, from, from + perColumn);
      const height = Math.max(0.02, Math.sqrt(peak)).toFixed(2);
      above.push(`${column * COLUMN_PIXELS} -${height}`);
      below.push(`${column * COLUMN_PIXELS} ${height}`);
    }
    return `M${[...above, ...below.reverse()].join(' ')}z`;
  }

  /** Fetches one tile that the last outline was missing. Returns false if none was, and rejects in an outage. */
  async fetchOne(signal: AbortSignal): Promise<boolean> {
    const tile = this.#missing.values().find(({ key }) => !this.#tiles.has(key));
    if (!tile || !this.#video.hasAudio || this.#undecodable) return false;
    const peaks = await this.#video.peaks({ ...tile, signal }).catch((error: FramewellError) => {
      if (isOutage(error) || signal.aborted) throw error;
      this.#undecodable = error.code === 'unsupported-codec';
      return new Float32Array(tile.count);
    });
    this.#tiles.set(tile.key, peaks);
    if (this.#tiles.size > MAX_TILES) this.#tiles.delete(this.#tiles.keys().next().value!);
    return true;
  }

  #loudest(level: number, from: number, to: number): number {
    const length = lengthAt(level);
    let loudest = 0;
    for (let n = Math.floor(from / length); n * length < to; n++) {
      const { key, count } = tileAt(level, (n + 0.5) * length);
      loudest = Math.max(loudest, this.#tiles.get(key)?.[n % count] ?? 0);
    }
    return loudest;
  }
}
