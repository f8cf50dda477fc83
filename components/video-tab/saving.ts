import type { FramewellError } from '../../core/errors.js';
import { safeFileName } from '../../core/file-name.js';
import { createRenderer, exportClip, type Locator } from '../../runtime/index.js';
import { download } from '../foundation/download.js';
import { originalAt, type AssetSource } from './asset-source.js';
import type { Editor } from './editor.js';

export type SaveAction = 'download' | 'exportClip' | 'saveFrame';

/** Saves the tab's video, a clip of it or a frame as a download. */
export class Saving {
  /** Set while a clip is being exported. `progress` is from 0 to 1. */
  exporting?: { progress: number; cancel: () => void };
  /** Why the last attempt failed. */
  error?: FramewellError;
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  download({ asset }: Editor, source: AssetSource): Promise<void> {
    return this.#attempt(async () => download(await originalAt(source), asset.name));
  }

  /** Exports the picked clip, or the whole video. It goes on if the tab moves to another video. */
  async exportClip({ asset, picked }: Editor, library: Locator | undefined): Promise<void> {
    if (this.exporting) return;
    const stop = new AbortController();
    const exporting = (this.exporting = { progress: 0, cancel: () => stop.abort() });
    await this.#attempt(async () => {
      try {
        const { file } = await exportClip(asset, {
          clip: picked?.id,
          library,
          signal: stop.signal,
          onProgress: ({ frame, total }) => {
            exporting.progress = frame / total;
            this.#changed();
          },
        });
        await download({ source: file, name: file.name }, file.name);
      } catch (error) {
        if (!stop.signal.aborted) throw error;
      } finally {
        this.exporting = undefined;
      }
    });
  }

  /** Saves the frame at the playhead as a PNG, at full size even while the tab shows a preview. */
  saveFrame({ video, time, asset, transport, strings }: Editor): Promise<void> {
    const name = `${safeFileName(strings.frameFile(asset.name, transport.frame))}.png`;
    return this.#attempt(async () => {
      const canvas = new OffscreenCanvas(video.width, video.height);
      const renderer = await createRenderer(canvas, { kind: '2d', exactColours: true });
      const frame = await video.frameAt(time);
      renderer.draw([{ source: frame }]);
      frame.close();
      renderer.close();
      await download({ source: await canvas.convertToBlob(), name }, name);
    });
  }

  async #attempt(work: () => Promise<void>): Promise<void> {
    this.error = undefined;
    this.#changed();
    await work().catch((error: FramewellError) => (this.error = error));
    this.#changed();
  }
}
