export interface MovieProgress {
  /** How many frames are done. */
  frame: number;
  /** How many frames the movie has. */
  total: number;
  /** The mean time that recent frames took, in milliseconds. */
  msPerFrame: number;
  /** The estimated time until the render ends, in seconds. */
  timeLeft: number;
  /** Seconds of movie rendered per second. */
  speed: number;
}

/** The speed is averaged over this many of the latest calls. */
const RECENT = 60;

/** Returns a function to call as frames are done, with their number so far. */
export function trackProgress(total: number, fps: number): (frame: number) => MovieProgress {
  const calls = [{ frame: 0, at: performance.now() }];
  return (frame) => {
    const at = performance.now();
    if (calls.push({ frame, at }) > RECENT + 1) calls.shift();
    const msPerFrame = Math.max(0.001, (at - calls[0].at) / (frame - calls[0].frame));
    const timeLeft = ((total - frame) * msPerFrame) / 1000;
    return { frame, total, msPerFrame, timeLeft, speed: 1000 / fps / msPerFrame };
  };
}
