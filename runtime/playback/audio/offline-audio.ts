import type { AudioSource } from '../../../codec/read/audio/audio-store.js';
import { unlessAborted } from '../../../core/abort.js';
import { FramewellError } from '../../../core/errors.js';
import type { MediaRange } from '../clip-range.js';
import { isAudibleRate } from '../rate-estimator.js';
import type { AudioOutput, AudioState, ClipAudio } from './audio-output.js';
import { GrainScheduler } from './grain-scheduler.js';

/** Gives a player's node in the movie's context. */
export type RouteAudio = (state: AudioState) => AudioNode;

/** Where a player is on one frame of a movie, which starts at the movie's time `at`. */
interface AudioPosition extends Pick<AudioState, 'range' | 'time' | 'level'> {
  at: number;
  output: AudioNode;
}

/** A step is a jump if it is this many seconds beyond what rates from -1 to 4 would explain. */
const JUMP = 0.05;

/**
 * Puts players' audio into a movie. Each frame's audio is scheduled once the next frame has shown how
 * the time really moved, so nothing is estimated and two renders sound the same.
 */
export class OfflineAudioOutput implements AudioOutput {
  readonly #clips = new Set<OfflineClipAudio>();

  open(file: AudioSource): ClipAudio {
    const clip = new OfflineClipAudio(file);
    this.#clips.add(clip);
    return clip;
  }

  /** Schedules all audio up to the movie's time `at`. Without `route`, all players are silent from there. */
  async scheduleTo(at: number, route?: RouteAudio): Promise<void> {
    for (const clip of this.#clips) {
      const isLast = clip.closed;
      await clip.scheduleTo(at, route);
      if (isLast && this.#clips.delete(clip)) clip.release();
    }
  }

  close(): void {
    for (const clip of this.#clips) clip.release();
  }
}

class OfflineClipAudio implements ClipAudio {
  closed = false;
  readonly #file: AudioSource;
  readonly #listener = { chunkLoaded: () => this.#arrived?.() };
  #arrived?: () => void;
  #state?: AudioState;
  #last?: AudioPosition;
  #run?: { grains: GrainScheduler; fader: GainNode; rate: number };

  constructor(file: AudioSource) {
    this.#file = file;
  }

  update(state: AudioState): void {
    this.#state = state;
  }

  /** Nothing is scheduled ahead. */
  stop(): void {}

  /** The audio of the present frame is still played out. */
  close(): void {
    this.closed = true;
  }

  release(): void {
    this.#file.audio.keep(this.#listener, []);
  }

  async scheduleTo(at: number, route?: RouteAudio): Promise<void> {
    const [state, last] = [this.#state, this.#last];
    const next =
      route && state?.playing && !this.closed ? { ...state, at, output: route(state) } : undefined;
    this.#last = next;
    if (!last || at <= last.at) return;

    const step = at - last.at;
    const moved = (next?.time ?? NaN) - last.time;
    const goesOn =
      next?.output === last.output &&
      next.range.start === last.range.start &&
      next.range.duration === last.range.duration &&
      moved > -JUMP - step &&
      moved < JUMP + 4 * step;
    // In the frame before a cut, the audio keeps the rate that it had.
    const rate = goesOn ? moved / step : (this.#run?.rate ?? 0);
    const level = goesOn ? next.level : last.level;
    if (!isAudibleRate(rate) || last.level + level === 0) return this.#stopAt(last.at);

    await this.#load(last.range, last.time, last.time + step * rate);
    const run = (this.#run ??= { ...startRun(last), rate });
    run.rate = rate;
    run.fader.gain.setValueAtTime(last.level, last.at).linearRampToValueAtTime(level, at);
    const mapping = { rate, timeAt: (time: number) => last.time + rate * (time - last.at) };
    run.grains.extend(at, mapping, last.range, this.#file.audio);
    if (!goesOn) this.#stopAt(at);
  }

  #stopAt(at: number): void {
    this.#run?.grains.fadeAt(at);
    this.#run = undefined;
  }

  /** Waits for the audio between two of the player's times, and has what follows decoded meanwhile. */
  async #load(range: MediaRange, from: number, to: number): Promise<void> {
    const { audio, closed } = this.#file;
    const times = [range.start, range.start + range.duration].slice(
      0,
      range.lapAt(from) === range.lapAt(to + 0.2) ? 0 : 2,
    );
    for (let time = from - 0.1; time < to + 0.2; time += 0.1) times.push(range.videoTime(time));
    audio.keep(this.#listener, [...times, range.videoTime(to + 0.6)]);
    while (!closed.aborted && times.some((time) => !audio.chunkAt(time))) {
      await unlessAborted(new Promise<void>((arrived) => (this.#arrived = arrived)), closed).catch(
        () => {},
      );
    }
    const failure = times.map((time) => audio.chunkAt(time)?.failure).find(Boolean);
    if (!failure) return;
    const message = `The audio of "${this.#state!.asset.name}" failed. ${failure.message} With a volume of 0 it is left out.`;
    throw new FramewellError(failure.code, message);
  }
}

function startRun({ output, at, time }: AudioPosition): {
  grains: GrainScheduler;
  fader: GainNode;
} {
  const { context } = output;
  const fader = new GainNode(context);
  fader.connect(output);
  const start = Math.round(at * context.sampleRate) / context.sampleRate;
  return { grains: new GrainScheduler(fader, start, time), fader };
}
