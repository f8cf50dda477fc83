import type { VideoRecord } from 'framewell';
import type { VideoPickerEventMap, VideoTabEventMap } from 'framewell/elements';
import { html, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import type { Editor } from '../editor.js';
import { newVideoItem, withAsset } from '../project/edits.js';
import { usesOf } from '../project/project.js';

const srcOf = ({ id }: VideoRecord): string => `library:${id}`;

export function libraryView(editor: Editor): TemplateResult {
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
    @asset=${({ detail }: VideoPickerEventMap['asset']) => editor.bringIn(detail.asset)}
    @videodelete=${({ detail }: VideoPickerEventMap['videodelete']) => editor.noteDeleted(srcOf(detail.video))}
  ></video-picker>`;
}

/** The clip tab. It is given its asset, so its edits go into the editor's one history. */
export function clipsView(editor: Editor): TemplateResult {
  const { project, asset, history } = editor;
  const pick = ({ target }: Event): void =>
    editor.set({ pickedAsset: (target as HTMLSelectElement).value });
  const add = (): void =>
    editor.put(newVideoItem(project, asset!, document.querySelector('video-tab')!.clip));
  return html`<section class="clips" aria-label="Clips">
    <video-tab
      .library=${editor.media.library}
      .output=${editor.master}
      .asset=${guard([asset], () => asset)}
      @change=${({ detail }: VideoTabEventMap['change']) => history.commit(withAsset(editor.project, detail.after))}
    ></video-tab>
    <div class="bar">
      <select name="asset" aria-label="Video" @change=${pick}>
        ${project.assets.map(({ id, name }) => html`<option value=${id} .selected=${live(id === asset?.id)}>${name}</option>`)}
      </select>
      <button class="add-clip" ?disabled=${!asset} @click=${add}>Add to timeline</button>
    </div>
  </section>`;
}
