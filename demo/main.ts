import { BrowserLibrary, capabilities, ServerLibrary } from 'framewell';
import 'framewell/elements';
import { render } from 'lit';
import { Editor } from './editor.js';
import { appView } from './views/app.js';
import { handleKey } from './views/keys.js';

/** Where `npm start` has mounted the conversion server, if it found ffmpeg. */
declare const SERVER: string | null;

const { problem } = await capabilities();
if (problem) document.body.textContent = problem.message;
else run(await Editor.open(SERVER === null ? new BrowserLibrary() : new ServerLibrary(SERVER)));

function run(editor: Editor): void {
  let shown = '';

  function tick(): void {
    if (editor.step()) document.querySelector('video-recorder')?.capture();
    const playhead = `${editor.transport.time} ${editor.transport.playing}`;
    if (editor.dirty || playhead !== shown) render(appView(editor, tick), document.body);
    [editor.dirty, shown] = [false, playhead];
  }

  requestAnimationFrame(function loop() {
    requestAnimationFrame(loop);
    tick();
  });
  addEventListener('keydown', (event) => handleKey(editor, event));
}
