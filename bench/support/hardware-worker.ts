import '../../codec/read/worker/worker.js';
import { simulateHardware } from '../../test/support/hardware-decoder.js';

simulateHardware();
