import type { VideoPicker, VideoPickerEventMap } from './video-picker/video-picker.js';
import type { VideoRecorder, VideoRecorderEventMap } from './video-recorder/video-recorder.js';
import type { VideoTab, VideoTabEventMap } from './video-tab/video-tab.js';

interface ElementTypes<Element, Events, Settable extends keyof Element> {
  element: Element;
  properties: Partial<Pick<Element, Settable>>;
  /** The element's own events, without the standard DOM ones. */
  events: {
    [Type in keyof Events as Events[Type] extends CustomEvent ? Type : never]: Events[Type];
  };
}

/** What a framework's template can set on each element, and listen to. */
export interface Elements {
  'video-tab': ElementTypes<
    VideoTab,
    VideoTabEventMap,
    'src' | 'asset' | 'library' | 'clip' | 'time' | 'output' | 'hideFields' | 'strings'
  >;
  'video-picker': ElementTypes<
    VideoPicker,
    VideoPickerEventMap,
    'server' | 'library' | 'dropTarget' | 'deleteWarning' | 'strings'
  >;
  'video-recorder': ElementTypes<
    VideoRecorder,
    VideoRecorderEventMap,
    | 'audio'
    | 'maxBytes'
    | 'playback'
    | 'drawAt'
    | 'tick'
    | 'source'
    | 'scene'
    | 'library'
    | 'server'
    | 'strings'
  >;
}

/** The properties, and a listener `on<event>` for each event, as React and Svelte spell them. */
export type Props<
  Tag extends keyof Elements,
  Events = Elements[Tag]['events'],
> = Elements[Tag]['properties'] & {
  [Type in keyof Events & string as `on${Type}`]?: (event: Events[Type]) => void;
};
