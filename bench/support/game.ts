/** A canvas with a scrolling sky, sixty moving sprites and the frame's number, as test videos have it. */
export function createGame(width, height) {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.style.width = '640px';
  document.body.append(canvas);
  const context = canvas.getContext('2d', { alpha: false });

  function draw(number, time) {
    for (let band = 0; band < 12; band++) {
      context.fillStyle = `hsl(${200 + 30 * Math.sin(time + band / 3)} 50% ${20 + band * 3}%)`;
      context.fillRect(0, (band * height) / 12, width, height / 12);
    }
    for (let sprite = 0; sprite < 60; sprite++) {
      const x = 0.5 + 0.45 * Math.sin(time * (0.3 + sprite / 90) + sprite);
      const y = 0.55 + 0.38 * Math.cos(time * (0.4 + sprite / 70) + sprite * 2);
      context.fillStyle = `hsl(${sprite * 37} 70% 55%)`;
      context.fillRect(x * width, y * height, height / 14, height / 14);
    }
    for (let bit = 0; bit < 20; bit++) {
      context.fillStyle = (number >> bit) & 1 ? '#fff' : '#000';
      context.fillRect((bit * width) / 20, 0, width / 20, height / 8);
    }
  }
  return { canvas, draw };
}
