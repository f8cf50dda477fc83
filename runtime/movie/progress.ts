export interface MovieProgress {
  /** How many frames are done, of `total`. */
  frame: number;
  total: number;
  msPerFrame: number;
  /** In seconds. */
  timeLeft: number;
  /** Seconds of movie made in a second. */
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
