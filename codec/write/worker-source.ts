export { default } from 'worker:./worker.ts';
