/** The number in a frame's bars, read from two of its rows so that checking costs next to nothing. */
export async function frameNumber(frame: VideoFrame): Promise<number> {
  const { width } = frame.visibleRect;
  const rect = { x: 0, y: 8, width, height: 2 };
  const bytes = new Uint8Array(frame.allocationSize({ rect }));
  await frame.copyTo(bytes, { rect });
  const step = /^(RGB|BGR)/.test(frame.format) ? 4 : 1;
  let number = 0;
  for (let bit = 0; bit < 20; bit++) {
    if (bytes[Math.floor(((bit + 0.5) * width) / 20) * step] > 128) number += 2 ** bit;
  }
  return number;
}
