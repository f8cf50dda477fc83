import { openFile } from '../../codec/read/video-file.js';
import { CHEQUERBOARD, posterSize, type VideoInfo } from '../../core/video-record.js';

export interface VideoSummary {
  info: VideoInfo;
  poster: Blob;
  warning?: string;
}

/** Reads a video's info, and makes a poster from a tenth of the way in, to skip a fade-in. */
export async function describeVideo(video: Blob): Promise<VideoSummary> {
  const file = await openFile(video, {});
  try {
    const { width, height, hasAudio, hasAlpha, warning, timeline } = file;
    const { duration, frameRate } = timeline;
    const posterHeight = posterSize(file).height;
    const posterAt = (time: number): Promise<ImageBitmap> =>
      file.thumbnails.of(timeline.frameAt(time), { height: posterHeight });
    // Damage at that one place does not make the video unusable.
    const bitmap = await posterAt(duration / 10).catch(() => posterAt(0));
    const poster = await posterOf(bitmap).finally(() => bitmap.close());
    return { info: { width, height, duration, frameRate, hasAudio, hasAlpha }, poster, warning };
  } finally {
    file.close();
  }
}

function posterOf(image: ImageBitmap): Promise<Blob> {
  const { width, height } = image;
  const { greys } = CHEQUERBOARD;
  const square = CHEQUERBOARD.squareIn(image);
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  for (let row = 0; row * square < height; row++) {
    for (let column = 0; column * square < width; column++) {
      const grey = greys[(row + column) % 2];
      context.fillStyle = `rgb(${grey} ${grey} ${grey})`;
      context.fillRect(column * square, row * square, square, square);
    }
  }
  context.drawImage(image, 0, 0);
  return context.canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
}
