import { configure } from 'framewell';
import { simulateHardware } from '../../test/support/hardware-decoder.js';

/** Gives the peers on this page and the kit's worker the simulated hardware decoder. */
export function useHardware() {
  simulateHardware();
  configure({ workerUrl: '/hardware-worker.js' });
}
