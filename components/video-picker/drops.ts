export interface DropListener {
  hover(over: boolean): void;
  drop(files: File[]): void;
}

/** Accepts files that are dropped on `target`, or only on its descendants that match `selector`, until `signal` aborts. */
export function acceptDrops(
  target: EventTarget,
  listener: DropListener,
  signal: AbortSignal,
  selector?: string,
): void {
  function handle(event: Event): void {
    const { dataTransfer, type, defaultPrevented } = event as DragEvent;
    // Drop targets may be nested. `defaultPrevented` means that an inner one has handled the event.
    if (!dataTransfer?.types.includes('Files') || defaultPrevented) return;
    if (selector && !(event.target as Element).closest(selector)) return;
    event.preventDefault();
    listener.hover(type === 'dragover');
    if (type === 'drop') listener.drop([...dataTransfer.files]);
  }
  for (const type of ['dragover', 'dragleave', 'drop'])
    target.addEventListener(type, handle, { signal });
}
