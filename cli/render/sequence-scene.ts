// Runs in the page.

import {
  createRenderer,
  FramewellError,
  Playback,
  sequenceDuration,
  type Scene,
  type Sequence,
} from 'framewell';

/** A scene that plays a sequence, on a transparent background. */
export async function sceneOf(sequence: Sequence): Promise<Scene> {
  if (sequence.items.length === 0)
    throw new FramewellError(
      'bad-argument',
      'The sequence has no items, so there is nothing to render.',
    );
  const drawn = sequence.items.find(({ kind }) => kind === 'drawn');
  if (drawn) {
    const message = `The item "${drawn.id}" is drawn by a host, and JSON has no code to draw it. Make it an image item, or play the sequence in a scene module.`;
    throw new FramewellError('bad-argument', message);
  }
  const canvas = new OffscreenCanvas(sequence.width, sequence.height);
  const renderer = await createRenderer(canvas);
  const playback = new Playback();
  const player = playback.sequence(sequence);
  return {
    canvas,
    playback,
    duration: sequenceDuration(sequence),
    drawAt: (size) => Object.assign(canvas, size),
    update: ({ time }) => void (player.time = time),
    draw: () => renderer.draw(player.layersIn(canvas)),
  };
}
