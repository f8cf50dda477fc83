// An offline context can be suspended only every 128 samples, and renders behind the scene. So the movie's context
// reports the scene's time as its `currentTime`, and the sources that it creates take that time for "now".

export interface SceneAudioClock {
  time: number;
  /** True while a frame is being drawn again. Its sources have been started once already, and stay silent. */
  repeats: boolean;
}

const NEVER = 1e9;

/** Changes only this context and its own nodes. */
export function followSceneClock(context: OfflineAudioContext, clock: SceneAudioClock): void {
  function retimed(source: AudioScheduledSourceNode): AudioScheduledSourceNode {
    const [start, stop] = [source.start.bind(source), source.stop.bind(source)];
    source.start = (when = 0, ...rest: []) =>
      start(clock.repeats ? NEVER : Math.max(when, clock.time), ...rest);
    source.stop = (when = 0) => stop(Math.max(when, clock.time));
    return source;
  }
  for (const name of ['createBufferSource', 'createConstantSource', 'createOscillator'] as const) {
    const create = context[name].bind(context);
    Object.defineProperty(context, name, { value: () => retimed(create()) });
  }
  // Hosts resume a context that they find suspended, which would run this one to its end.
  const ignored = { value: () => Promise.resolve() };
  Object.defineProperties(context, {
    currentTime: { get: () => clock.time },
    state: { value: 'running' },
    resume: ignored,
    suspend: ignored,
  });
}
