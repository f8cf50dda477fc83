import { configure, openVideo, record } from 'framewell';
import 'framewell/elements';
import { useEverything } from './use-everything.js';

if (location.search === '?strict')
  configure({
    workerUrl: '/decode-worker.js',
    writerUrl: '/write-worker.js',
    matroskaUrl: '/matroska-worker.js',
  });
window.result = useEverything({ openVideo, record });
