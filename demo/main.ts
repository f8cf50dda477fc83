import 'framewell/elements';
import { CurveEditor } from './curve-editor.js';
import { Sprites } from './sprites.js';

/** Where `npm start` has mounted the conversion server, if it found ffmpeg. */
declare const SERVER: string | null;

const find = <Type extends Element = HTMLInputElement>(selector: string): Type =>
  document.querySelector(selector)!;
const tab = document.querySelector('video-tab')!;
const picker = document.querySelector('video-picker')!;

picker.server = SERVER;
find('#where').textContent = SERVER
  ? 'Drop any video on the page. The server converts it.'
  : 'Drop an MP4 or MOV on the page. It is kept in this browser.';
tab.library = picker.library;
picker.addEventListener('asset', ({ detail }) => (tab.src = detail.asset.src));

const sprites = new Sprites(find('#sprites'), new CurveEditor(find('#curve')), picker.library);
for (const type of ['load', 'change', 'pick']) {
  tab.addEventListener(type, () => tab.asset && sprites.wear(tab.asset, tab.clip));
}
find('#heard').addEventListener('change', () => (sprites.heard = find('#heard').checked));
