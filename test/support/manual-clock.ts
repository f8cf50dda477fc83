/** A `Playback`'s clock that moves only when a test says so. */
export function manualClock() {
  let now = 100;
  const timers = new Set();
  const settled = () => new Promise((resolve) => scheduler.postTask(resolve));
  return {
    now: () => now,
    after(seconds, action) {
      const timer = { due: now + seconds, action };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    /** Calls each timer at its own time, and lets the players settle in between. */
    async advance(seconds) {
      const end = now + seconds;
      for (await settled(); ; await settled()) {
        const [next] = [...timers].filter(({ due }) => due <= end).sort((a, b) => a.due - b.due);
        if (!next) break;
        timers.delete(next);
        now = Math.max(now, next.due);
        next.action();
      }
      now = end;
    },
    get pendingTimers() {
      return timers.size;
    },
  };
}
