export default function show(player, canvas) {
  const context = canvas.getContext('2d');
  return function draw() {
    context.clearRect(0, 0, canvas.width, canvas.height);
    if (player.frame) context.drawImage(player.frame, 0, 0, canvas.width, canvas.height);
  };
}
