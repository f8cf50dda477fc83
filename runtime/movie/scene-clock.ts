// An offline context stops only every 128 samples, and runs behind the scene. So the scene is shown a
// context whose present is its own time, and on which starting or stopping "now" means that time.

/** What the scene takes for its context's present. While it `repeats` itself, its sounds stay silent. */
export interface SceneClock {
  time: number;
  repeats: boolean;
}

const NEVER = 1e9;
const clocks = new Map<BaseAudioContext, SceneClock>();
let originals: [object, PropertyDescriptorMap][] = [];

/** Returns the function that undoes it. */
export function showClock(context: OfflineAudioContext, clock: SceneClock): () => void {
  // Hosts resume a context that they find suspended, which would run this one to its end.
  const stay = { value: () => Promise.resolve() };
  Object.defineProperties(context, {
    currentTime: { get: () => clock.time },
    state: { value: 'running' },
    resume: stay,
    suspend: stay,
  });
  if (clocks.size === 0)
    originals = [AudioScheduledSourceNode, AudioBufferSourceNode].map(({ prototype }) =>
      retime(prototype),
    );
  clocks.set(context, clock);
  return () => {
    clocks.delete(context);
    if (clocks.size === 0) for (const original of originals) Object.defineProperties(...original);
  };
}

/** Schedules by a node's real context, which for the kit's own sound may be behind the scene's. */
export async function behindTheScene(clock: SceneClock, work: () => Promise<void>): Promise<void> {
  const before = { ...clock };
  Object.assign(clock, { time: 0, repeats: false });
  await work().finally(() => Object.assign(clock, before));
}

/** Nodes of other contexts are not affected. */
function retime(prototype: object): [object, PropertyDescriptorMap] {
  const replaced: PropertyDescriptorMap = {};
  for (const name of ['start', 'stop']) {
    const descriptor = Object.getOwnPropertyDescriptor(prototype, name);
    if (!descriptor) continue;
    replaced[name] = descriptor;
    function value(this: AudioNode, when = 0, ...rest: unknown[]): void {
      const clock = clocks.get(this.context);
      const at = !clock
        ? when
        : clock.repeats && name === 'start'
          ? NEVER
          : Math.max(when, clock.time);
      Reflect.apply(descriptor!.value as () => void, this, [at, ...rest]);
    }
    Object.defineProperty(prototype, name, { value });
  }
  return [prototype, replaced];
}
