import type { Size } from '../../core/size.js';
import type { ClipId } from '../asset/asset.js';
import type { Locator } from '../library/locate.js';
import type { MovieProgress } from '../movie/progress.js';
import type { DrawItem } from '../sequence/sequence.js';

export interface ExportOptions {
  /** Resolves a `src` of the form `library:<id>`. */
  library?: Locator;
  /** The file's name, which is made safe for any file system. Default: the clip's name, or "Export" with the date and time. */
  name?: string;
  /** Bits a second for the frames that are encoded. Default: enough to look like the source. */
  bitrate?: number;
  /** False leaves the audio out. Default: `true`. */
  audio?: boolean;
  /** Called as frames are written. */
  onProgress?: (progress: MovieProgress) => void;
  /** Cancels the export, which then rejects with the signal's reason and leaves nothing stored. */
  signal?: AbortSignal;
}

export interface ExportClipOptions extends ExportOptions {
  /** A clip's id, or null for the whole video. Default: `null`. */
  clip?: ClipId | null;
}

export interface ExportSequenceOptions extends ExportOptions {
  /** Draws the `'drawn'` items. A sequence that has any needs it. */
  draw?: DrawItem;
}

export interface ExportResult extends Size {
  /** The MP4 file. It can be read until `discard`, and at most for a day. */
  file: File;
  /** How many frames it has. */
  frames: number;
  /** How many of them were copied from a source as they are. */
  copied: number;
  /** How many of them were encoded. */
  encoded: number;
  /** In seconds. */
  duration: number;
  /** Removes the file from the browser's storage. */
  discard: () => Promise<void>;
}
