/* global kit, stage */

/** Runs in a page of `useStage`. Records a scene that counts its frames from 1. */
export async function recordScene({
  kind,
  size = [],
  seconds = 0.3,
  manual = true,
  ...options
} = {}) {
  const { canvas, draw } = await stage.scene(kind, ...size);
  const take = await kit.record(canvas, options);
  const events = [];
  for (const type of ['start', 'warning'])
    take.addEventListener(type, ({ detail }) => events.push(detail));
  await stage.loop(seconds, (count) => {
    draw(count + 1);
    if (manual) take.capture();
  });
  const { file } = await take.stop();
  const video = await kit.openVideo(file);
  const context = new OffscreenCanvas(16, 16).getContext('2d');
  if (video) context.drawImage(await video.frameAt(0), 0, 0, 16, 16);
  const inChrome = [
    [4, 5],
    [12, 5],
    [4, 12],
    [12, 12],
  ].map((at) => [...context.getImageData(...at, 1, 1).data.slice(0, 3)]);
  const opened = video && { duration: video.duration, frameRate: video.frameRate };
  return { events: [...events], inChrome, opened, ...(await stage.finish(take)) };
}
