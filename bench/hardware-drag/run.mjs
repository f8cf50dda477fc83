import { runDrags } from '../drag/loads.mjs';
import { LOADS } from '../drag/run.mjs';

const loads = LOADS.map(({ name, video, from }) => ({ name, video, from, hardware: true }));

export const run = (filters) => runDrags(loads, filters);
