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

/** The speed is averaged over this many of the latest frames. */
const RECENT = 60;

/** Returns a function to call as each frame is done. */
export function trackProgress(total: number, fps: number): () => MovieProgress {
  const times = [performance.now()];
  let frame = 0;
  return () => {
    if (times.push(performance.now()) > RECENT + 1) times.shift();
    const msPerFrame = Math.max(0.001, (times.at(-1)! - times[0]) / (times.length - 1));
    frame++;
    const timeLeft = ((total - frame) * msPerFrame) / 1000;
    return { frame, total, msPerFrame, timeLeft, speed: 1000 / fps / msPerFrame };
  };
}
