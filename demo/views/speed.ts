import { playToEnd, removeKey, setKey, timeOnCurve, type Curve } from 'framewell';
import { html, svg, type TemplateResult } from 'lit';
import type { ProjectEditor } from '../editor.js';
import { clipLength, SPEEDS, withItem } from '../project/edits.js';
import { assetOf, FPS, toFrames, type ClipItem } from '../project/project.js';
import { drag } from './drag.js';

const [WIDTH, HEIGHT] = [240, 70];

/** A graph of an item's time curve, with the item's time on the x axis and the clip's time on the y axis. */
export function speedView(editor: ProjectEditor, item: ClipItem): TemplateResult {
  const { project, history } = editor;
  const { player } = editor.stage;
  const duration = clipLength(assetOf(project, item), item.clip);
  const xOf = (at: number): number => (at / item.length) * WIDTH;
  const yOf = (time: number): number => HEIGHT * (1 - Math.min(1, time / duration));
  const points = Array.from(
    { length: WIDTH / 2 + 1 },
    (_, i) => `${2 * i},${yOf(timeOnCurve(item.curve, ((2 * i) / WIDTH) * item.length))}`,
  );
  const put = (curve: Curve): void => editor.put({ ...item, curve });

  /** A press drags the key under the pointer, or adds a key and drags that. */
  const press = (event: PointerEvent): void => {
    const toGraph = (event.currentTarget as SVGSVGElement).getScreenCTM()!.inverse();
    const held = item.curve[Number((event.target as SVGElement).dataset.key)];
    const follow = ({ clientX, clientY }: PointerEvent): void => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toGraph);
      const [across, up] = [x / WIDTH, 1 - y / HEIGHT].map((part) =>
        Math.min(1, Math.max(0, part)),
      );
      const key = { ease: held?.ease, at: toFrames(across * item.length), time: up * duration };
      history.preview(
        withItem(project, {
          ...item,
          curve: setKey(held ? removeKey(item.curve, held.at) : item.curve, key),
        }),
      );
    };
    if (!held) follow(event);
    drag(event, follow, (done) => history[done ? 'commit' : 'preview']());
  };

  /** Plays the rest of the clip at 1x: from the playhead if that is inside the item, or else from the item's start. */
  const toTheEnd = (): void => {
    const into = player.time - item.at;
    const frame = into > 0 && into < item.length ? Math.round(into * FPS) : 0;
    const result = playToEnd(item.curve, { frame, fps: FPS, duration });
    if (result.curve)
      editor.put({ ...item, curve: result.curve, length: (result.endFrame + 1) / FPS });
    else editor.set({ notice: 'At the playhead the clip has nothing left to play.' });
  };

  return html`<div class="speed">
    <svg viewBox="-6 -6 ${WIDTH + 12} ${HEIGHT + 12}" @pointerdown=${press}>
      <title>Speed. Click to add a key, drag to move one, and double-click to remove it.</title>
      <line x1=${xOf(player.time - item.at)} x2=${xOf(player.time - item.at)} y2=${HEIGHT} />
      <polyline points=${points.join(' ')} />
      ${item.curve.map(({ at, time }, index) => svg`<circle data-key=${index} cx=${xOf(at)} cy=${yOf(time)} r="4" @dblclick=${() => item.curve.length > 1 && put(removeKey(item.curve, at))} />`)}
    </svg>
    ${Object.entries(SPEEDS).map(([name, curveFor]) => html`<button @click=${() => put(curveFor(item, Math.max(0, duration - 1 / FPS)))}>${name}</button>`)}
    <button @click=${toTheEnd}>1x to the end</button>
  </div>`;
}
