import { PlayerTexture } from 'framewell/pixi';
import { autoDetectRenderer, Sprite } from 'pixi.js';

export default async function show(player, canvas) {
  const { width, height } = canvas;
  const renderer = await autoDetectRenderer({ canvas, width, height, backgroundAlpha: 0 });
  const sprite = new Sprite({ texture: new PlayerTexture(player, renderer), width, height });
  return () => renderer.render(sprite);
}
