import { openFile } from '../../codec/read/video-file.js';
import { posterSize } from '../../codec/video-record.js';
import type { VideoInfo } from './library.js';

export interface Description {
  info: VideoInfo;
  poster: Blob;
}

/** A video's facts, and a poster from a tenth of the way in, to pass a fade. */
export async function describeVideo(video: Blob): Promise<Description> {
  const file = await openFile(video, {});
  try {
    const { width, height, hasAudio, timeline } = file;
    const { duration, frameRate } = timeline;
    const posterHeight = posterSize(file).height;
    const posterAt = (time: number): Promise<ImageBitmap> =>
      file.thumbnails.of(timeline.frameAt(time), { height: posterHeight });
    // Damage at that one place does not make the video unusable.
    const bitmap = await posterAt(duration / 10).catch(() => posterAt(0));
    const canvas = new OffscreenCanvas(bitmap.width, bitmap.height);
    canvas.getContext('bitmaprenderer')!.transferFromImageBitmap(bitmap);
    const poster = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 });
    return { info: { width, height, duration, frameRate, hasAudio }, poster };
  } finally {
    file.close();
  }
}
