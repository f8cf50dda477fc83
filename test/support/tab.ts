import { resetMouse, sendKeys, sendMouse } from '@web/test-runner-commands';
import '../../components/video-tab/index.js';
import { nextDraw, until } from './checks.js';
import { numberDrawnIn } from './pictures.js';

/** Returns a function that puts a tab into the page until the end of the test. */
export function tabs() {
  const made = [];
  afterEach(async () => {
    await resetMouse();
    for (const tab of made.splice(0)) tab.remove();
  });
  return async (properties, parent = document.body) => {
    const tab = Object.assign(document.createElement('video-tab'), properties);
    made.push(parent.appendChild(tab));
    const user = userOf(tab);
    await until(() => user.part('timeline') || user.find('.notice:not(.loading)'));
    await nextDraw();
    await nextDraw();
    return user;
  };
}

/** Works a tab with the real mouse and keyboard, and looks at it. */
function userOf(tab) {
  const events = [];
  for (const type of ['change', 'input', 'pick', 'timechange']) {
    tab.addEventListener(type, ({ detail }) => events.push({ type, ...detail }));
  }
  const find = (selector) => tab.shadowRoot?.querySelector(selector);
  const part = (name) =>
    find(
      name
        .split(' ')
        .map((word) => `[part~=${word}]`)
        .join(''),
    );
  const settled = () => tab.updateComplete;

  /** A place in a part, at a time of the whole view; or the middle of an element. */
  function at(target, time) {
    const { left, top, width, height } = (
      typeof target === 'string' ? part(target) : target
    ).getBoundingClientRect();
    const x = left + width * (time === undefined ? 0.5 : time / tab.asset.duration);
    return [Math.round(x), Math.round(top + height / 2)];
  }
  const move = (position) => sendMouse({ type: 'move', position }).then(nextDraw).then(settled);
  const release = (button) => sendMouse({ type: 'up', button }).then(settled);
  async function hold(from, to, button) {
    await move(from);
    await sendMouse({ type: 'down', button });
    await move([(from[0] + to[0]) >> 1, from[1]]);
    await move(to);
  }

  return {
    tab,
    events,
    find,
    part,
    at,
    move,
    hold,
    release,
    drag: (from, to, button) => hold(from, to, button).then(() => release(button)),
    click: (position) => sendMouse({ type: 'click', position }).then(settled),
    button: (label) => at(find(`button[aria-label="${label}"]`)),
    band: (id) => find(`[data-clip="${id}"]`),
    async press(...keys) {
      for (const key of keys) {
        const [press, ...held] = key.split(/\+(?=.)/).reverse();
        for (const down of held) await sendKeys({ down });
        await sendKeys({ press }).then(settled);
        for (const up of held) await sendKeys({ up });
      }
    },
    async fill(name, text) {
      const input = find(`input[name=${name}]`);
      input.focus();
      input.select();
      await sendKeys({ type: text });
      await sendKeys({ press: 'Enter' }).then(settled);
      return input;
    },
    labels: () => events.filter(({ type }) => type === 'change').map(({ label }) => label),
    /** The clips' edges as frames at 30 fps. */
    edges: (asset = tab.asset) =>
      asset.clips.map(({ start, end }) =>
        [start, end || asset.duration].map((t) => Math.round(t * 30)),
      ),
    /** Waits for the picture with a number. */
    shows: (number) => until(() => numberShown(find('.picture canvas')) === number, 5000),
  };
}

function numberShown(canvas) {
  if (canvas.width === 0) return undefined;
  const scale = Math.min(canvas.width / 16, canvas.height / 9);
  const context = new OffscreenCanvas(16 * scale, 9 * scale).getContext('2d');
  context.drawImage(canvas, (16 * scale - canvas.width) / 2, (9 * scale - canvas.height) / 2);
  return context.getImageData(9, 9, 1, 1).data[3] > 0 ? numberDrawnIn(context.canvas) : undefined;
}
