/** Follows a pointer until it is released. Escape or a cancelled pointer ends the drag with `done` false. */
export function drag(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  end: (done: boolean) => void = () => {},
): void {
  if (press.button !== 0) return;
  const over = new AbortController();
  const options = { signal: over.signal };
  const finish = (done: boolean): void => {
    over.abort();
    end(done);
  };
  press.stopPropagation();
  addEventListener('pointermove', move, options);
  addEventListener('pointerup', () => finish(true), options);
  addEventListener('pointercancel', () => finish(false), options);
  addEventListener('keydown', ({ key }) => key === 'Escape' && finish(false), options);
}
