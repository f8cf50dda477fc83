// Types for React 19's JSX, which sets custom elements' properties and listens to `on<event>` by itself.

import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { VideoPicker, VideoPickerEventMap } from './video-picker/video-picker.js';
import type { VideoRecorder, VideoRecorderEventMap } from './video-recorder/video-recorder.js';
import type { VideoTab, VideoTabEventMap } from './video-tab/video-tab.js';

type EventProps<Events> = {
  [Type in keyof Events & string as Events[Type] extends CustomEvent ? `on${Type}` : never]?: (
    event: Events[Type],
  ) => void;
};

type Props<Element, Events, Settable extends keyof Element> = DetailedHTMLProps<
  HTMLAttributes<Element>,
  Element
> &
  Partial<Pick<Element, Settable>> &
  EventProps<Events>;

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React's own is one.
  namespace JSX {
    interface IntrinsicElements {
      'video-tab': Props<
        VideoTab,
        VideoTabEventMap,
        'src' | 'asset' | 'library' | 'clip' | 'time' | 'output' | 'hideFields' | 'strings'
      >;
      'video-picker': Props<
        VideoPicker,
        VideoPickerEventMap,
        'server' | 'library' | 'dropTarget' | 'deleteWarning' | 'strings'
      >;
      'video-recorder': Props<
        VideoRecorder,
        VideoRecorderEventMap,
        | 'source'
        | 'scene'
        | 'audio'
        | 'library'
        | 'server'
        | 'maxBytes'
        | 'playback'
        | 'drawAt'
        | 'tick'
        | 'strings'
      >;
    }
  }
}
