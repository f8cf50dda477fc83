// Each reader opens a Blob and gives a function from a time to a frame, which the caller closes.

import { MP4Clip } from '@webav/av-cliper';
import { BlobSource, EncodedPacketSink, Input, MP4, VideoSampleSink } from 'mediabunny';
import { openVideo } from 'framewell';

const trackOf = (blob) =>
  new Input({ source: new BlobSource(blob), formats: [MP4] }).getPrimaryVideoTrack();

function frameOf(sample) {
  const frame = sample.toVideoFrame();
  sample.close();
  return frame;
}

export const READERS = {
  async framewell(blob) {
    const video = await openVideo(blob);
    return (time) => video.frameAt(time);
  },

  async '`<video>`'(blob) {
    const video = Object.assign(document.createElement('video'), { muted: true });
    video.src = URL.createObjectURL(blob);
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
    return async (time) => {
      video.currentTime = time;
      await new Promise((resolve) => (video.onseeked = resolve));
      return new VideoFrame(video);
    };
  },

  async Mediabunny(blob) {
    const sink = new VideoSampleSink(await trackOf(blob));
    return async (time) => frameOf(await sink.getSample(time));
  },

  async 'Mediabunny, told the times'(blob, times) {
    const sink = new VideoSampleSink(await trackOf(blob));
    let samples;
    return async () => frameOf((await (samples ??= sink.samplesAtTimestamps(times)).next()).value);
  },

  async WebAV(blob) {
    const clip = new MP4Clip(blob.stream(), { audio: false });
    await clip.ready;
    return async (time) => (await clip.tick(Math.round(time * 1e6))).video;
  },
};

/** Mean ms per frame of a VideoDecoder that is handed every packet from memory at once. */
export async function bareDecoding(blob) {
  const track = await trackOf(blob);
  const packets = await Array.fromAsync(new EncodedPacketSink(track).packets());
  const chunks = packets.map((packet) => packet.toEncodedVideoChunk());
  const config = await track.getDecoderConfig();
  const start = performance.now();
  const decoder = new VideoDecoder({ output: (frame) => frame.close(), error: reportError });
  decoder.configure(config);
  for (const chunk of chunks) decoder.decode(chunk);
  await decoder.flush();
  return (performance.now() - start) / chunks.length;
}
