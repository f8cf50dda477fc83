import { unlessAborted } from '../../../core/abort.js';
import type { VideoFile } from '../../../codec/read/video-file.js';
import { isAudibleRate } from '../rate-estimator.js';
import type { ClipRange } from '../clip-range.js';
import { GrainScheduler } from './grain-scheduler.js';

/** Where a player stands on one frame of a movie. */
export interface Stand {
  stretch: ClipRange;
  time: number;
  level: number;
  output: AudioNode;
}

/** A time that lands this far, in seconds, from where four times the rate would take it has jumped. */
const JUMP = 0.05;

/**
 * A player's sound in a movie. Each frame's sound is scheduled once the next frame has shown how
 * time really moved, so nothing is guessed and two renders sound the same.
 */
export class MovieVoice {
  readonly file: VideoFile;
  readonly #listener = { notice: () => this.#arrived?.() };
  #arrived?: () => void;
  #last?: Stand & { at: number };
  #run?: { grains: GrainScheduler; fader: GainNode; rate: number };

  constructor(file: VideoFile) {
    this.file = file;
  }

  /** Schedules the sound up to the movie's time `at`. Without a `stand`, the player is off from there. */
  async advance(at: number, stand: Stand | undefined): Promise<void> {
    const last = this.#last;
    this.#last = stand && { ...stand, at };
    if (!last || at <= last.at) return;

    const step = at - last.at;
    const moved = (stand?.time ?? NaN) - last.time;
    const goesOn =
      stand?.output === last.output &&
      stand.stretch.first === last.stretch.first &&
      stand.stretch.last === last.stretch.last &&
      moved > -JUMP - step &&
      moved < JUMP + 4 * step;
    // Before a cut, it runs on as it was running.
    const rate = goesOn ? moved / step : (this.#run?.rate ?? 0);
    const level = goesOn ? stand.level : last.level;
    if (!isAudibleRate(rate) || last.level + level === 0) return this.#stopAt(last.at);

    await this.#load(last.stretch, last.time, last.time + step * rate);
    const run = (this.#run ??= startRun(last, rate));
    run.rate = rate;
    run.fader.gain.setValueAtTime(last.level, last.at).linearRampToValueAtTime(level, at);
    const course = { rate, timeAt: (time: number) => last.time + rate * (time - last.at) };
    run.grains.extend(at, course, last.stretch, this.file.audio);
    if (!goesOn) this.#stopAt(at);
  }

  close(): void {
    this.file.audio.keep(this.#listener, []);
  }

  #stopAt(at: number): void {
    this.#run?.grains.fadeAt(at);
    this.#run = undefined;
  }

  /** Waits for the sound between two of the player's times, and has what follows decoded meanwhile. */
  async #load(stretch: ClipRange, from: number, to: number): Promise<void> {
    const { audio: sound, closed } = this.file;
    const times = [stretch.start, stretch.start + stretch.duration].slice(
      0,
      stretch.lapAt(from) === stretch.lapAt(to + 0.2) ? 0 : 2,
    );
    for (let time = from - 0.1; time < to + 0.2; time += 0.1) times.push(stretch.videoTime(time));
    sound.keep(this.#listener, [...times, stretch.videoTime(to + 0.6)]);
    while (!closed.aborted && times.some((time) => !sound.chunkAt(time))) {
      await unlessAborted(new Promise<void>((arrived) => (this.#arrived = arrived)), closed).catch(
        () => {},
      );
    }
    const failure = times.map((time) => sound.chunkAt(time)?.failure).find(Boolean);
    if (failure) throw failure;
  }
}

function startRun(
  { output, at, time }: Stand & { at: number },
  rate: number,
): { grains: GrainScheduler; fader: GainNode; rate: number } {
  const { context } = output;
  const fader = new GainNode(context);
  fader.connect(output);
  const start = Math.round(at * context.sampleRate) / context.sampleRate;
  return { grains: new GrainScheduler(fader, start, time), fader, rate };
}
