import { volumeOf } from '../project/levels.js';
import { endOf, FPS, type Project } from '../project/project.js';
import type { Media } from './media.js';

/** Plays a project's music into a node, starting now at the project time `from`. Returns a function that stops it. */
export function playMusic(
  project: Project,
  media: Media,
  output: AudioNode,
  from: number,
): () => void {
  const { context } = output;
  const sources = project.items.flatMap((item) => {
    const buffer = item.kind === 'music' && media.musicAt(item.src);
    const start = Math.max(from, item.at);
    const length = endOf(item) - start;
    if (!buffer || length <= 0) return [];

    const steps = Math.ceil(length * FPS);
    const levels = Array.from({ length: steps + 1 }, (_, step) =>
      volumeOf(project, item, start + (length * step) / steps),
    );
    const when = context.currentTime + start - from;
    const [source, fader] = [new AudioBufferSourceNode(context, { buffer }), new GainNode(context)];
    fader.gain.setValueCurveAtTime(levels, when, length);
    source.connect(fader).connect(output);
    source.start(when, item.offset + start - item.at, length);
    return source;
  });
  return () => sources.forEach((source) => source.stop());
}
