const QUADRANTS = ['rgb(200 40 40)', 'rgb(40 200 40)', 'rgb(60 90 150)', 'rgb(128 128 128)'];

/** Four flat colours, under the frame's number as the bars that test videos have. */
export function paint(context, number) {
  const { width, height } = context.canvas;
  QUADRANTS.forEach((colour, i) => {
    context.fillStyle = colour;
    context.fillRect(((i % 2) * width) / 2, ((i >> 1) * height) / 2, width / 2, height / 2);
  });
  for (let bit = 0; bit < 20; bit++) {
    context.fillStyle = (number >> bit) & 1 ? '#fff' : '#000';
    context.fillRect((bit * width) / 20, 0, Math.ceil(width / 20), height / 8);
  }
}
