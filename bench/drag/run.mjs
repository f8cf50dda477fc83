import { runDrags } from './loads.mjs';

export const LOADS = [
  { name: 'converted, near', video: 'converted.mp4', from: 'near', pictures: 55 },
  { name: 'converted, far', video: 'converted.mp4', from: 'far', times: 5 },
  { name: 'camera, near', video: 'camera.mp4', from: 'near', times: 2 },
  { name: 'camera, far', video: 'camera.mp4', from: 'far', times: 2.5 },
];

export const run = (filters) => runDrags(LOADS, filters);
