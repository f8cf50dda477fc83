import type { VideoAsset, VideoRecord } from 'framewell';
import type { VideoPickerEventMap, VideoTabEventMap } from 'framewell/elements';
import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { keyed } from 'lit/directives/keyed.js';
import { live } from 'lit/directives/live.js';
import type { ProjectEditor } from '../editor.js';
import { newVideoItem, withAsset } from '../project/edits.js';
import { usesOf } from '../project/project.js';

const srcOf = ({ id }: VideoRecord): string => `library:${id}`;

export function libraryView(editor: ProjectEditor): TemplateResult {
  const warning = (video: VideoRecord): string | undefined => {
    const uses = usesOf(editor.project, srcOf(video)).length;
    return uses > 0
      ? `It is on the timeline ${uses === 1 ? 'once' : `${uses} times`}, and will be missing there. Delete it?`
      : undefined;
  };
  return html`<video-picker
    drop-target="body"
    .library=${editor.media.library}
    .deleteWarning=${guard([], () => warning)}
    @asset=${({ detail }: VideoPickerEventMap['asset']) => editor.importAsset(detail.asset)}
    @videodelete=${({ detail }: VideoPickerEventMap['videodelete']) => editor.noteDeleted(srcOf(detail.video))}
  ></video-picker>`;
}

/** The clip tab. It is given its asset, so its edits go into the editor's one history. */
export function clipsView(editor: ProjectEditor): TemplateResult {
  const { project, asset, history } = editor;
  const pick = ({ target }: Event): void =>
    editor.set({ pickedAsset: (target as HTMLSelectElement).value });
  const add = (): void =>
    editor.put(newVideoItem(project, asset!, document.querySelector('video-tab')!.clip));
  const edited = ({ target, detail: { before, after } }: VideoTabEventMap['change']): void => {
    const has = ({ clips }: VideoAsset, clip: unknown): boolean =>
      clips.some(({ id }) => id === clip);
    const loses = usesOf(editor.project, after.src).some(
      ({ clip }) => has(before, clip) && !has(after, clip),
    );
    if (loses && !confirm('This clip is on the timeline, and will be missing there. Remove it?'))
      (target as HTMLElementTagNameMap['video-tab']).asset = before;
    else history.commit(withAsset(editor.project, after));
  };
  const isGone = (video?: VideoAsset): boolean => !!video && editor.media.isGone(video.src);
  const tab = html`<video-tab
    .library=${editor.media.library}
    .output=${editor.master}
    .asset=${guard([asset], () => asset)}
    @change=${edited}
  ></video-tab>`;
  return html`<section class="clips" aria-label="Clips">
    ${keyed(isGone(asset), tab)}
    <div class="bar">
      <select name="asset" aria-label="Video" @change=${pick}>
        ${project.assets.map((each) => html`<option value=${each.id} .selected=${live(each === asset)}>${isGone(each) ? 'Missing: ' : ''}${each.name}</option>`)}
      </select>
      <button class="add-clip" ?disabled=${!asset || isGone(asset)} @click=${add}>
        Add to timeline
      </button>
    </div>
  </section>`;
}
