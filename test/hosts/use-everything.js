/** Decodes, records and shows an element, which takes every worker. Gives what it saw. */
export async function useEverything({ openVideo, record }) {
  const video = await openVideo('/intro.mp4');
  const canvas = new OffscreenCanvas(video.width, video.height);
  const frame = await video.frameAt(1.5);
  canvas.getContext('2d').drawImage(frame, 0, 0);
  frame.close();

  const take = await record(canvas, { realTime: false, format: 'mkv' });
  await take.capture();
  const again = await openVideo((await take.stop()).file);

  const tab = document.body.appendChild(
    Object.assign(document.createElement('video-tab'), { src: '/intro.mp4' }),
  );
  await new Promise((resolve) => tab.addEventListener('load', resolve));
  return { frame: await again.frameAt(0), duration: tab.asset.duration };
}
