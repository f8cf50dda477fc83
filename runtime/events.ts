/** An EventTarget whose listeners are typed by the event's name. */
export interface Emitter<Events> extends EventTarget {
  /** Adds a listener. The events are listed under `PlayerEvents`, `PlaybackEvents` and `TakeEvents`. */
  addEventListener<Type extends keyof Events & string>(
    type: Type,
    listener: (event: Events[Type]) => void,
    options?: AddEventListenerOptions | boolean,
  ): void;
  addEventListener(...args: Parameters<EventTarget['addEventListener']>): void;
  /** Removes a listener. */
  removeEventListener<Type extends keyof Events & string>(
    type: Type,
    listener: (event: Events[Type]) => void,
    options?: EventListenerOptions | boolean,
  ): void;
  removeEventListener(...args: Parameters<EventTarget['removeEventListener']>): void;
}

export const Emitter = EventTarget as new <Events>() => Emitter<Events>;
