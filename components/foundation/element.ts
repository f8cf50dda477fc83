import { LitElement } from 'lit';

/** `addEventListener` or `removeEventListener`, typed by an element's own events. */
type Listen<Events> = (<Type extends keyof Events>(
  type: Type,
  listener: (event: Events[Type]) => void,
  options?: AddEventListenerOptions | boolean,
) => void) &
  HTMLElement['addEventListener'];

/** The base class of the three elements. `Events` maps the names of an element's events to their types. */
export class FramewellElement<Events> extends LitElement {
  declare addEventListener: Listen<Events>;
  declare removeEventListener: Listen<Events>;

  protected override createRenderRoot(): HTMLElement | DocumentFragment {
    const root = super.createRenderRoot();
    // A host would mistake these events from the inner fields for the element's own.
    for (const type of ['beforeinput', 'input', 'change'])
      root.addEventListener(type, (event) => event.stopPropagation());
    return root;
  }
}

/** Fires an event that bubbles and crosses shadow roots. */
export function emit<Detail>(element: HTMLElement, type: string, detail: Detail): void {
  element.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
}

/** Registers an element. Doing so twice, or on a server, is harmless. */
export function define(tag: keyof HTMLElementTagNameMap, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
