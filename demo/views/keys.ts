import type { ProjectEditor } from '../editor.js';
import { FPS } from '../project/project.js';

/** The editor's keyboard shortcuts. Fields, dialogs and the clip tab handle their own keys. */
export function handleKey(editor: ProjectEditor, event: KeyboardEvent): void {
  const { history, stage } = editor;
  const within = (selector: string): boolean =>
    event.composedPath().some((node) => node instanceof Element && node.matches(selector));
  const typing = within('input:not([type=range], [type=color], [type=checkbox]), textarea');
  if (event.defaultPrevented || event.altKey || typing || within('dialog')) return;

  const step = event.shiftKey ? 1 : 1 / FPS;
  const withControl = {
    z: () => history[event.shiftKey ? 'redo' : 'undo'](),
    y: () => history.redo(),
  };
  const alone = {
    ' ': within('button') ? undefined : () => editor.togglePlay(),
    arrowleft: () => stage.seek(stage.player.time - step),
    arrowright: () => stage.seek(stage.player.time + step),
    home: () => stage.seek(0),
    delete: () => editor.removeItem(),
  };
  const actions: Record<string, (() => void) | undefined> =
    event.ctrlKey || event.metaKey
      ? withControl
      : within('input, select, video-tab, video-picker')
        ? {}
        : alone;
  const action = actions[event.key.toLowerCase()];
  if (action) event.preventDefault();
  action?.();
}
