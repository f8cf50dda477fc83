import type { Size } from 'framewell';

const KEPT = 12;
const cards = new Map<string, ImageBitmap>();

/** Centred white text as an image. `lineHeight` is a fraction of the image's height. */
export function cardOf(
  text: string,
  lineHeight: number,
  { width, height }: Size,
  background = 'transparent',
): ImageBitmap {
  const key = JSON.stringify([text, lineHeight, width, height, background]);
  const card = cards.get(key) ?? paint();
  cards.delete(key);
  cards.set(key, card);
  if (cards.size > KEPT) cards.delete(cards.keys().next().value!);
  return card;

  function paint(): ImageBitmap {
    const context = new OffscreenCanvas(width, height).getContext('2d')!;
    const [line, lines] = [lineHeight * height, text.split('\n')];
    context.fillStyle = background;
    context.fillRect(0, 0, width, height);
    Object.assign(context, {
      font: `600 ${line * 0.8}px system-ui, sans-serif`,
      letterSpacing: `${line * 0.06}px`,
      textAlign: 'center',
      textBaseline: 'middle',
      fillStyle: '#fff',
      shadowColor: '#000a',
      shadowBlur: line / 4,
    });
    lines.forEach((words, i) =>
      context.fillText(
        words,
        width / 2,
        height / 2 + (i - (lines.length - 1) / 2) * line,
        width * 0.9,
      ),
    );
    return context.canvas.transferToImageBitmap();
  }
}
