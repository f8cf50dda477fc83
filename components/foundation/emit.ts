/** Fires an event that bubbles and crosses shadow roots. */
export function emit<Detail>(element: HTMLElement, type: string, detail: Detail): void {
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

/** Keeps the events of an element's own fields from being taken for the element's. */
export function containFieldEvents(root: EventTarget): void {
  for (const type of ['beforeinput', 'input', 'change']) {
    root.addEventListener(type, (event) => event.stopPropagation());
  }
}

/** `addEventListener` or `removeEventListener`, typed by an element's own events. */
export type Listen<Events> = (<Type extends keyof Events>(
  type: Type,
  listener: (event: Events[Type]) => void,
  options?: AddEventListenerOptions | boolean,
) => void) &
  HTMLElement['addEventListener'];
