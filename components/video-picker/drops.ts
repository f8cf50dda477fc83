export interface DropListener {
  hover(over: boolean): void;
  drop(files: File[]): void;
}

/** Takes the files that are dropped on `target`, until `signal` aborts. Other drags are left alone. */
export function acceptDrops(
  target: EventTarget,
  listener: DropListener,
  signal: AbortSignal,
): void {
  function handle(event: Event): void {
    const { dataTransfer, type, defaultPrevented } = event as DragEvent;
    // One target may lie inside another.
    if (!dataTransfer?.types.includes('Files') || defaultPrevented) return;
    event.preventDefault();
    listener.hover(type === 'dragover');
    if (type === 'drop') listener.drop([...dataTransfer.files]);
  }
  for (const type of ['dragover', 'dragleave', 'drop'])
    target.addEventListener(type, handle, { signal });
}
