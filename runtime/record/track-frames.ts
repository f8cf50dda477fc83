/** The frames of a video track, with the times at which they were made on the page's clock. */
export class TrackFrames {
  readonly #reader: ReadableStreamDefaultReader<VideoFrame>;
  /** Timestamps count from no stated moment. The quickest arrival ties them to the page's clock. */
  #origin = Infinity;

  constructor(track: MediaStreamTrack) {
    const processor = new MediaStreamTrackProcessor<VideoFrame>({ track, maxBufferSize: 4 });
    this.#reader = processor.readable.getReader();
  }

  /** Undefined once the track has ended. The caller closes the frame. */
  async next(): Promise<{ frame: VideoFrame; time: number } | undefined> {
    const { value: frame } = await this.#reader.read().catch(() => ({ value: undefined }));
    if (!frame) return undefined;
    const [now, stamp] = [performance.now() / 1000, frame.timestamp / 1e6];
    this.#origin = Math.min(this.#origin, now - stamp);
    // A track whose stamps have stood still or gone back starts afresh.
    if (now - stamp - this.#origin > 0.5) this.#origin = now - stamp;
    return { frame, time: this.#origin + stamp };
  }

  /** Leaves the track running. */
  close(): void {
    this.#reader.cancel().catch(() => {});
  }
}
