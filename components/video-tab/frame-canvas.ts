import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { fitInside } from '../../core/size.js';
import { createRenderer, type Renderer } from '../../runtime/index.js';

/** A canvas that shows one frame, scaled to fit, at the display's full resolution. */
export class FrameCanvas implements ReactiveController {
  readonly canvas = document.createElement('canvas');
  readonly #resizes = new ResizeObserver(([entry]) => this.#resize(entry));
  #renderer?: Renderer;
  #connected = false;
  #starting = false;
  #frame?: VideoFrame;

  constructor(host: ReactiveControllerHost) {
    host.addController(this);
  }

  hostConnected(): void {
    this.#connected = true;
    this.#resizes.observe(this.canvas, { box: 'device-pixel-content-box' });
    if (!this.#starting && !this.#renderer) void this.#start();
  }

  hostDisconnected(): void {
    this.#connected = false;
    this.#resizes.disconnect();
    // An element that is only being moved in the DOM has reconnected by the time this runs.
    queueMicrotask(() => {
      if (this.#connected) return;
      this.show(null);
      this.#renderer?.close();
      this.#renderer = undefined;
    });
  }

  /** It keeps its own reference to the frame, so the caller may close the one it passed. */
  show(frame: VideoFrame | null): void {
    this.#frame?.close();
    this.#frame = frame ? new VideoFrame(frame) : undefined;
    this.#draw();
  }

  async #start(): Promise<void> {
    this.#starting = true;
    const renderer = await createRenderer(this.canvas, { onRestored: () => this.#draw() });
    this.#starting = false;
    if (!this.#connected) return renderer.close();
    this.#renderer = renderer;
    this.#draw();
  }

  #resize({ devicePixelContentBoxSize: [size] }: ResizeObserverEntry): void {
    this.canvas.width = size.inlineSize;
    this.canvas.height = size.blockSize;
    this.#draw();
  }

  #draw(): void {
    const source = this.#frame;
    const size = source && { width: source.displayWidth, height: source.displayHeight };
    const box = size && fitInside(size, this.canvas);
    // Clips the canvas to the frame, so that the chequerboard behind a transparent video does not fill the margins.
    if (box && box.width * box.height > 0) {
      const [x, width] = [box.x, box.width].map((part) => (100 * part) / this.canvas.width);
      const [y, height] = [box.y, box.height].map((part) => (100 * part) / this.canvas.height);
      this.canvas.style.clipPath = `xywh(${x}% ${y}% ${width}% ${height}%)`;
    }
    this.#renderer?.draw(box ? [{ source, ...box }] : []);
  }
}
