import '../../codec/read/decode/worker.js';
import { simulateHardware } from '../../test/support/hardware-decoder.js';

simulateHardware();
