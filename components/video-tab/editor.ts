import { randomId } from '../../core/random-id.js';
import { unusedName } from '../../core/unused-name.js';
import { addClip, removeClip, trimClip } from '../../runtime/index.js';
import type { Clip, ClipId, Locator, Video, VideoAsset } from '../../runtime/index.js';
import type { Edits } from './edits.js';
import { edgesOf, movedTo, withEdge, type Side } from './frame-edits.js';
import { inOrder } from './rows.js';
import type { VideoTabStrings } from './strings.js';
import { TimelineTrack } from './track.js';
import { Transport } from './transport.js';
import { Viewport } from './viewport.js';

/** What the editor needs of its element. */
export interface EditorHost {
  edits(): Edits;
  strings(): VideoTabStrings;
  output(): AudioNode | null;
  picked(): ClipId | null;
  /** The user has picked a clip. */
  pick(clip: ClipId | null): void;
  /** The user or playback has moved the playhead. */
  moved(): void;
  showFrame(frame: VideoFrame | null): void;
  changed(): void;
}

const FASTEST_SHUTTLE = 8;

/** Every action on an open video. The keys, the pointer, the toolbar and the fields all call these methods. */
export class Editor {
  readonly video: Video;
  readonly transport: Transport;
  readonly viewport: Viewport;
  readonly track: TimelineTrack;
  readonly #host: EditorHost;

  constructor(video: Video, library: Locator | undefined, host: EditorHost) {
    const changed = (): void => host.changed();
    this.#host = host;
    this.video = video;
    this.viewport = new Viewport(video, changed);
    this.track = new TimelineTrack(video, () => !this.transport.busy, changed);
    this.transport = new Transport(this.asset, video, library, {
      changed,
      showFrame: (frame) => host.showFrame(frame),
      moved: () => {
        this.viewport.reveal(this.time);
        host.moved();
      },
    });
  }

  get edits(): Edits {
    return this.#host.edits();
  }

  get strings(): VideoTabStrings {
    return this.#host.strings();
  }

  get asset(): VideoAsset {
    return this.edits.current;
  }

  get picked(): Clip | undefined {
    return this.asset.clips.find(({ id }) => id === this.#host.picked());
  }

  /** When the playhead's frame starts. */
  get time(): number {
    return this.video.timeOf(this.transport.frame);
  }

  pick(id: ClipId | null): void {
    if (id === this.#host.picked()) return;
    this.stop();
    this.#host.pick(id);
  }

  /** Picks the next or previous clip. After the last clip and before the first, it picks the whole video. */
  pickNeighbour(step: 1 | -1): void {
    const choices = [undefined, ...inOrder(this.asset)];
    const clip = choices.at((choices.indexOf(this.picked) + step) % choices.length);
    this.pick(clip?.id ?? null);
    if (clip) this.jumpTo(edgesOf(this.video, clip).start);
  }

  /** Stops playback and shows a frame. */
  goTo(frame: number): void {
    const before = this.transport.frame;
    this.transport.goTo(frame);
    if (this.transport.frame !== before) this.#host.moved();
  }

  /** Like `goTo`, and also scrolls the timeline to the frame. */
  jumpTo(frame: number): void {
    this.goTo(frame);
    this.viewport.reveal(this.time);
  }

  /** Shows the frame just inside an edge of a clip. */
  showEdge(id: ClipId, side: Side): void {
    const clip = this.asset.clips.find((other) => other.id === id);
    if (clip) this.goTo(edgesOf(this.video, clip)[side] - (side === 'end' ? 1 : 0));
  }

  play(rate = 1): void {
    this.transport.play(this.asset, this.picked?.id ?? null, rate, this.#host.output());
  }

  stop(): void {
    if (this.transport.rate !== 0) this.goTo(this.transport.frame);
  }

  togglePlay(): void {
    if (this.transport.rate === 0) this.play();
    else this.stop();
  }

  /** Plays in a direction. If it is already playing that way, doubles the speed. */
  shuttle(direction: 1 | -1): void {
    const speed = this.transport.rate * direction;
    this.play(direction * (speed > 0 ? Math.min(FASTEST_SHUTTLE, speed * 2) : 1));
  }

  /** The committed asset with a new clip between two edges. */
  withNewClip(id: ClipId, from: number, to: number): VideoAsset {
    const { committed } = this.edits;
    const start = this.video.timeOf(Math.min(from, to));
    const end = this.video.timeOf(Math.max(from, to));
    const name = unusedName(committed.clips, this.strings.newClip);
    return addClip(committed, { id, name, start, end });
  }

  /** Makes the playhead's frame the picked clip's first or last. With no clip picked, adds a clip with that edge. */
  mark(side: Side): void {
    const { picked, video } = this;
    const edge = this.transport.frame + (side === 'end' ? 1 : 0);
    if (!picked) {
      const id = randomId();
      const otherEdge = side === 'end' ? 0 : video.frameCount;
      this.edits.commit(this.withNewClip(id, edge, otherEdge), this.strings.addClip);
      return this.#host.pick(id);
    }
    // If the edge crosses the opposite one, the opposite edge moves to the video's start or end.
    const { start, end } = edgesOf(video, picked);
    const crosses = side === 'start' ? edge >= end : edge <= start;
    const widened = crosses
      ? trimClip(this.asset, picked.id, side === 'start' ? { end: 0 } : { start: 0 })
      : this.asset;
    const clip = widened.clips.find(({ id }) => id === picked.id)!;
    this.edits.commit(withEdge(video, widened, clip, side, edge), this.strings.trimClip);
  }

  setEdge(side: Side, edge: number): void {
    const { picked } = this;
    if (!picked) return;
    this.edits.commit(withEdge(this.video, this.asset, picked, side, edge), this.strings.trimClip);
    this.showEdge(picked.id, side);
    this.viewport.reveal(this.time);
  }

  moveClipTo(edge: number): void {
    const { picked } = this;
    if (!picked) return;
    this.edits.commit(movedTo(this.video, this.asset, picked, edge), this.strings.moveClip);
    this.showEdge(picked.id, 'start');
    this.viewport.reveal(this.time);
  }

  removePicked(): void {
    const { picked } = this;
    if (!picked) return;
    this.pick(null);
    this.edits.commit(removeClip(this.asset, picked.id), this.strings.remove);
  }

  undo(): void {
    this.edits.undo(this.strings.undone);
  }

  redo(): void {
    this.edits.redo(this.strings.redone);
  }

  /** Zooms a step about the playhead, or about the middle if that is out of view. */
  zoom(factor: number): void {
    const { viewport } = this;
    const x = viewport.xOf(this.time);
    viewport.zoom(factor, x >= 0 && x <= viewport.width ? x : viewport.width / 2, true);
  }

  close(): void {
    this.track.close();
    this.transport.close();
  }
}
