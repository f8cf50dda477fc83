import { createGame } from '../support/game.js';

const { canvas, draw } = createGame(1920, 1080);

export default { canvas, draw: ({ frame, time }) => draw(frame, time) };
