/** So that a host which never calls `update` does not run out of memory. */
const MAX_FRAMES = 256;

/** Frames that players have moved on from, and that the host may still draw until its next update. */
export class LentFrames {
  readonly #frames: (VideoFrame | ImageBitmap)[] = [];

  add(frame: VideoFrame | ImageBitmap): void {
    if (this.#frames.push(frame) > MAX_FRAMES) this.#frames.shift()!.close();
  }

  close(): void {
    for (const frame of this.#frames.splice(0)) frame.close();
  }
}
