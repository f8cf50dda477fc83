import { describeRealFiles } from '../../test/support/exact-frames.js';

await describeRealFiles('shared');
