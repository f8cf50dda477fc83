import type { DrawItem, Rgb, Sequence, SequenceItem } from 'framewell';
import { FPS, labelOf, SIZE, type Item, type Project } from '../project/project.js';
import type { Looks } from './looks.js';
import type { Media } from './media.js';

/** The project as a sequence, for the preview and the export alike. A missing video becomes a card. */
export function sequenceOf(project: Project, media: Media, looks: Looks): Sequence {
  function convert(item: Item): SequenceItem | [] {
    if (item.kind === 'title') return { ...item, kind: 'drawn' };
    const isMissing = media.isMissing(project, item);
    const audio = { audioFadeIn: item.soundIn, audioFadeOut: item.soundOut };
    if (item.kind === 'music') return isMissing ? [] : { ...item, ...audio, kind: 'audio' };
    const { tint, look, ...video } = item;
    if (isMissing)
      return {
        ...video,
        kind: 'drawn',
        text: `Missing: ${labelOf(project, item)}`,
        size: 0.06,
        fill: '#402026',
      };
    const parts = [1, 3, 5].map((at) => parseInt(tint.slice(at, at + 2), 16) / 255);
    const curve =
      item.curve.length > 0 ? item.curve : ([{ at: 0, time: 0, ease: 'step' }] as const);
    return { ...video, ...audio, curve, tint: parts as unknown as Rgb, shader: looks[look] };
  }
  return {
    version: 1,
    ...SIZE,
    frameRate: FPS,
    assets: project.assets,
    items: project.items.flatMap(convert),
  };
}

/** Centred white text. The item's `size` is the height of a line, as a fraction of the picture's. */
export const drawCard: DrawItem = (context, { text, size, fill = 'transparent' }) => {
  const { width, height } = SIZE;
  const [line, lines] = [Number(size) * height, String(text).split('\n')];
  Object.assign(context, { fillStyle: fill }).fillRect(0, 0, width, height);
  Object.assign(context, {
    font: `600 ${line * 0.8}px system-ui, sans-serif`,
    letterSpacing: `${line * 0.06}px`,
    textAlign: 'center',
    textBaseline: 'middle',
    fillStyle: '#fff',
    shadowColor: '#000a',
    shadowBlur: line / 4,
  });
  for (const [i, words] of lines.entries())
    context.fillText(
      words,
      width / 2,
      height / 2 + (i - (lines.length - 1) / 2) * line,
      width * 0.9,
    );
};
