const WIDTH = 30;
const CLEAR_TO_END = '\x1b[K';

let drawn = -1;

/** Draws progress from 0 to 1. Outside a terminal, where a line cannot be redrawn, it prints a line every 10%. */
export function drawBar(part: number, detail = ''): void {
  const { isTTY } = process.stderr;
  const step = Math.floor(part * 10);
  if (step === drawn && (!isTTY || part === 1)) return;
  drawn = step;
  const bar = '█'.repeat(part * WIDTH).padEnd(WIDTH, '░');
  const line = `${bar} ${String(Math.floor(part * 100)).padStart(3)}% ${detail}`.trimEnd();
  process.stderr.write(isTTY ? `${line}${CLEAR_TO_END}${part < 1 ? '\r' : '\n'}` : `${line}\n`);
}
