import { BrowserLibrary, capabilities, ServerLibrary } from 'framewell';
import 'framewell/elements';
import { render } from 'lit';
import { ProjectEditor } from './editor.js';
import { appView } from './views/app.js';
import { handleKey } from './views/keys.js';

/** Where `npm start` has mounted the conversion server, if it found ffmpeg. */
declare const SERVER: string | null;

const { problem } = await capabilities();
if (problem) document.body.textContent = problem.message;
else
  run(await ProjectEditor.open(SERVER === null ? new BrowserLibrary() : new ServerLibrary(SERVER)));

function run(editor: ProjectEditor): void {
  let shown = '';

  function tick(): void {
    if (!editor.exporting && editor.stage.draw())
      document.querySelector('video-recorder')?.capture();
    show();
  }

  function show(): void {
    const { player, playing, standIn } = editor.stage;
    const state = `${player.time} ${playing} ${standIn}`;
    if (editor.dirty || state !== shown) render(appView(editor, tick), document.body);
    [editor.dirty, shown] = [false, state];
  }

  requestAnimationFrame(function loop() {
    requestAnimationFrame(loop);
    tick();
  });
  addEventListener('keydown', (event) => handleKey(editor, event));

  /** Commits a field that is being typed in, or the pointer press would act on the project without that edit. */
  function leaveField({ target }: Event): void {
    const field = document.activeElement as HTMLElement;
    if (field !== target && field.matches('input, textarea')) field.blur();
    show();
  }
  addEventListener('pointerdown', leaveField, { capture: true });
  // Take the focus off a clicked button, so that Space plays instead of pressing the button again.
  addEventListener(
    'click',
    ({ target, detail }) => detail > 0 && target instanceof HTMLButtonElement && target.blur(),
  );
}
