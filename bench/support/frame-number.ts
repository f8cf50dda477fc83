const { copyTo, allocationSize } = VideoFrame.prototype;

/** The number in a frame's bars, read from two of its rows so that checking costs next to nothing. */
export async function frameNumber(frame: VideoFrame): Promise<number> {
  // Past what the hardware simulation lays over a frame.
  const format = Reflect.get(VideoFrame.prototype, 'format', frame);
  const { width } = frame.visibleRect;
  const rect = { x: 0, y: 8, width, height: 2 };
  const bytes = new Uint8Array(allocationSize.call(frame, { rect }));
  await copyTo.call(frame, bytes, { rect });
  const step = /^(RGB|BGR)/.test(format) ? 4 : 1;
  let number = 0;
  for (let bit = 0; bit < 20; bit++) {
    if (bytes[Math.floor(((bit + 0.5) * width) / 20) * step] > 128) number += 2 ** bit;
  }
  return number;
}
