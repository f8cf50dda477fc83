import type { FramewellError } from '../../../core/errors.js';
import { fitInside, type Size } from '../../../core/size.js';
import { RECENT_FILES, RecentFiles } from '../../library/open-files.js';
import { layersOf, type SequenceLayer } from '../../sequence/layers.js';
import type { Schedule, ScheduledItem } from '../../sequence/schedule.js';
import { isVideo, type DrawItem, type SequenceItem } from '../../sequence/sequence.js';
import type { Presentation } from '../base-player.js';
import type { PlayState } from '../clip-player.js';
import type { PlaybackContext } from '../context.js';
import { AudioItemPlayer } from './audio-item-player.js';
import { beforeLap, type ItemPlayer, type ItemState } from './item-player.js';
import { nearbyItems, NOTICE } from './nearby.js';
import { DrawnItemPlayer, ImageItemPlayer } from './still-item-player.js';
import { VideoItemPlayer } from './video-item-player.js';

export interface SequenceState extends PlayState {
  /** A time that the sequence will jump to, `after` so many of its seconds. */
  jump?: { to: number; after: number };
  lap?: ItemState['lap'];
}

/** Keeps a player for each item that is on or near, and gives them their times. */
export class SequencePresenter implements Presentation {
  schedule: Schedule;
  readonly #context: PlaybackContext;
  readonly #draw?: DrawItem;
  readonly #changed: () => void;
  readonly #files: RecentFiles;
  #players = new Map<string, ItemPlayer>();
  /** The items that are on, in drawing order. */
  #on = new Map<ItemPlayer, ScheduledItem>();
  #frameTime = 0;
  /** The whole second, and the schedule, that files were last opened ahead for. */
  #openedFor?: { second: number; schedule: Schedule };

  /** `changed` asks for another call of `update`. */
  constructor(
    context: PlaybackContext,
    schedule: Schedule,
    draw: DrawItem | undefined,
    changed: () => void,
  ) {
    this.schedule = schedule;
    this.#context = context;
    this.#draw = draw;
    this.#changed = changed;
    this.#files = new RecentFiles(context.library);
  }

  get duration(): number {
    return this.schedule.duration;
  }

  get shown(): string {
    return [this.#frameTime, ...this.#on.keys().map(({ shown }) => shown)].join();
  }

  get exact(): boolean {
    return this.#on.keys().every(({ exact }) => exact);
  }

  get preview(): boolean {
    return this.#on.keys().some(({ preview }) => preview);
  }

  get waiting(): boolean {
    return this.#on.keys().some(({ waiting }) => waiting);
  }

  get error(): FramewellError | undefined {
    return this.#on.keys().find(({ error }) => error)?.error;
  }

  get audioError(): FramewellError | undefined {
    return this.#on.keys().find(({ audioError }) => audioError)?.audioError;
  }

  /** The first item that is on and has not got its exact frame. */
  get lateItem(): SequenceItem | undefined {
    return this.#on.entries().find(([{ exact }]) => !exact)?.[1].item;
  }

  /** Whether an item that is on has nothing to show yet. */
  get isBlank(): boolean {
    return this.#on.keys().some(({ exact, shown, error }) => !exact && shown === null && !error);
  }

  /** With `isActive` false, the items at the time wait as if they were coming up. */
  update({ jump, ...state }: SequenceState, isActive: boolean): void {
    const { schedule } = this;
    const { rate } = state.motion;
    const frameTime = (this.#frameTime = schedule.frameTime(state.time));
    const [players, wasOn] = [this.#players, this.#on];
    [this.#players, this.#on] = [
      new Map<string, ItemPlayer>(),
      new Map<ItemPlayer, ScheduledItem>(),
    ];
    const playerFor = ({ item }: ScheduledItem): ItemPlayer => {
      const player = players.get(keyOf(item)) ?? this.#create(item);
      this.#players.set(keyOf(item), player);
      return player;
    };
    const common = { ...state, size: schedule.sequence };
    const target = jump && { ...jump, to: schedule.frameTime(jump.to) };

    for (const scheduled of schedule.itemsIn(frameTime)) {
      const player = playerFor(scheduled);
      const cut = state.cut || !wasOn.has(player);
      const jumpsTo =
        target && target.to >= scheduled.start && target.to < scheduled.end ? target.to : undefined;
      this.#on.set(player, scheduled);
      player.follow({ ...common, scheduled, frameTime, isOn: isActive, cut, jumpsTo });
    }
    // During a drag, new players for what is merely near would take the time that the frames on screen need.
    const isBusy = rate === 0 && !state.statedRate && !this.exact && !this.error;
    for (const near of nearbyItems(schedule, frameTime, rate || (state.statedRate ?? 0), target)) {
      if (isBusy && !players.has(keyOf(near.scheduled.item))) continue;
      playerFor(near.scheduled).follow({
        ...(near.isAfterJump ? beforeLap(common) : common),
        ...near,
        isOn: false,
        cut: false,
      });
    }
    if (!isBusy) this.#openAhead(frameTime);
    for (const [key, player] of players) if (!this.#players.has(key)) player.close();
  }

  /** The layers, fitted into a canvas of `size`. */
  layersIn(size: Size): SequenceLayer[] {
    const { sequence } = this.schedule;
    const box = fitInside(sequence, size);
    const [across, down] = [box.width / sequence.width, box.height / sequence.height];
    const views = [...this.#on].flatMap(([player, scheduled]) => {
      const view = player.view(across || 1);
      return view ? { ...view, scheduled } : [];
    });
    return layersOf(views, this.#frameTime, sequence).map((layer) => ({
      ...layer,
      x: box.x + layer.x * across,
      y: box.y + layer.y * down,
      width: layer.width * across,
      height: layer.height * down,
    }));
  }

  retry(): void {
    for (const player of this.#on.keys()) player.retry();
  }

  close(): void {
    for (const player of this.#players.values()) player.close();
    this.#files.close();
  }

  #create(item: SequenceItem): ItemPlayer {
    const [context, changed] = [this.#context, this.#changed];
    if (isVideo(item)) return new VideoItemPlayer(context, changed);
    if (item.kind === 'audio') return new AudioItemPlayer(context, item, changed);
    if (item.kind === 'drawn') return new DrawnItemPlayer(context, this.#draw);
    return new ImageItemPlayer(context, item.src, this.schedule.sequence, changed);
  }

  #openAhead(time: number): void {
    const [{ schedule }, second] = [this, Math.floor(time)];
    if (this.#openedFor?.second === second && this.#openedFor.schedule === schedule) return;
    this.#openedFor = { second, schedule };
    const soon = schedule.itemsIn(time, time + NOTICE.file).sort((a, b) => a.start - b.start);
    const sources = new Set(soon.flatMap(({ asset }) => asset?.src ?? []));
    for (const src of sources.values().take(RECENT_FILES)) this.#files.touch(src);
  }
}

/** An item keeps its player through any edit that leaves this the same. */
const keyOf = (item: SequenceItem): string =>
  `${item.kind ?? 'video'} ${item.kind === 'audio' || item.kind === 'image' ? item.src : ''} ${item.id}`;
