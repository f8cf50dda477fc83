import type { Locator } from 'framewell';
import 'framewell/elements';
import { CurveEditor } from './curve-editor.js';
import { Sprites } from './sprites.js';

const find = <Type extends Element = HTMLInputElement>(selector: string): Type =>
  document.querySelector(selector)!;
const tab = document.querySelector('video-tab')!;

/** The user's files, for as long as the page is open. */
const files: File[] = [];
const library: Locator = {
  locate: (id) => Promise.resolve({ source: files[Number(id)], name: files[Number(id)].name }),
};
const sprites = new Sprites(find('#sprites'), new CurveEditor(find('#curve')), library);

function open(chosen: FileList | null | undefined): void {
  if (chosen?.length) tab.src = `library:${files.push(chosen[0]) - 1}`;
}

tab.library = library;
for (const type of ['load', 'change', 'pick']) {
  tab.addEventListener(type, () => tab.asset && sprites.wear(tab.asset, tab.clip));
}
find('#heard').addEventListener('change', () => (sprites.heard = find('#heard').checked));
find('#file').addEventListener('change', () => open(find('#file').files));
document.addEventListener('dragover', (event) => event.preventDefault());
document.addEventListener('drop', (event) => {
  event.preventDefault();
  open(event.dataTransfer?.files);
});
