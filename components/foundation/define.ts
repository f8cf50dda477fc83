/** Registers an element. Doing so twice, or on a server, is harmless. */
export function define(tag: keyof HTMLElementTagNameMap, element: CustomElementConstructor): void {
  if (!customElements.get(tag)) customElements.define(tag, element);
}
