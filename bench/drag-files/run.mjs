import { runDrags } from '../drag/loads.mjs';

const LOADS = [
  { name: 'an hour, converted, far', video: 'converted-hour.mp4', from: 'far', duration: 3600 },
  { name: 'an hour, camera, far', video: 'camera-hour.mp4', from: 'far', duration: 3600 },
  { name: '4K, from a Blob', video: '4k.mp4', from: 'blob' },
  { name: '60 fps, from a Blob', video: '60fps.mp4', from: 'blob', rate: 60 },
  { name: 'keyframe every 250, near', video: 'long-groups.mp4', from: 'near' },
  { name: 'fragmented, far', video: 'fragmented.mp4', from: 'far' },
];

export const run = (filters) => runDrags(LOADS, filters);
