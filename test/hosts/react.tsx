import { openVideo } from 'framewell';
import 'framewell/elements/video-tab';
import 'framewell/react';
import { createRoot } from 'react-dom/client';

async function show(duration: number) {
  const video = await openVideo('/intro.mp4');
  Object.assign(window, { result: { frame: await video.frameAt(1.5), duration } });
}

createRoot(document.body).render(
  <video-tab src="/intro.mp4" hideFields onload={({ detail }) => show(detail.asset.duration)} />,
);

// @ts-expect-error A time is a number.
export const wrong = <video-tab time="1" />;
export const others = [
  <video-picker onasset={({ detail }) => detail.video.id} />,
  <video-recorder source="#game" />,
];
