/** The frames of a video track, with the times at which they were made on the page's clock. */
export class TrackFrames {
  readonly #reader: ReadableStreamDefaultReader<VideoFrame>;
  /** The page time of timestamp 0, which no API gives. It is estimated from the frame that arrived soonest. */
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
    // If the timestamps have stalled or jumped back, the origin is estimated anew.
    if (now - stamp - this.#origin > 0.5) this.#origin = now - stamp;
    return { frame, time: this.#origin + stamp };
  }

  /** Stops reading, and leaves the track running. */
  close(): void {
    this.#reader.cancel().catch(() => {});
  }
}
