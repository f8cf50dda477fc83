// The code that exports is loaded on first use.

import { FramewellError } from '../../core/errors.js';
import type { VideoAsset } from '../asset/asset.js';
import type { Sequence } from '../sequence/sequence.js';
import type { ExportClipOptions, ExportResult, ExportSequenceOptions } from './options.js';

const load = (): Promise<typeof import('./run-export.js')> =>
  import('./run-export.js').catch((cause: unknown) => {
    throw new FramewellError(
      'network',
      'The code that exports could not be loaded. Reload the page.',
      { cause },
    );
  });

/** Writes a clip as an MP4 with exactly its frames, at the video's own size and frame times. */
export async function exportClip(
  asset: VideoAsset,
  options: ExportClipOptions = {},
): Promise<ExportResult> {
  return (await load()).runClipExport(asset, options);
}

/** Writes a sequence as an MP4. It copies what nothing changes, and encodes the rest. */
export async function exportSequence(
  sequence: Sequence,
  options: ExportSequenceOptions = {},
): Promise<ExportResult> {
  return (await load()).runSequenceExport(sequence, options);
}
