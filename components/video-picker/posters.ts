import type { Library } from '../../runtime/index.js';

const [WIDTH, HEIGHT] = [224, 126];

/** The posters of the listed videos. They are canvases, since a Content-Security-Policy may forbid images from a Blob. */
export class Posters {
  readonly #library: Library;
  readonly #canvases = new Map<string, HTMLCanvasElement>();
  readonly #ids = new WeakMap<Element, string>();
  readonly #visibility = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries)
      if (isIntersecting) void this.#paint(target as HTMLCanvasElement);
  });

  constructor(library: Library) {
    this.#library = library;
  }

  /** A video's poster canvas, which is painted when it first scrolls into view. */
  of(id: string): HTMLCanvasElement {
    let canvas = this.#canvases.get(id);
    if (!canvas) {
      canvas = document.createElement('canvas');
      this.#canvases.set(id, canvas);
      this.#ids.set(canvas, id);
      this.#visibility.observe(canvas);
    }
    return canvas;
  }

  keepOnly(ids: Set<string>): void {
    for (const [id, canvas] of this.#canvases) {
      if (ids.has(id)) continue;
      this.#visibility.unobserve(canvas);
      this.#canvases.delete(id);
    }
  }

  async #paint(canvas: HTMLCanvasElement): Promise<void> {
    const id = this.#ids.get(canvas)!;
    this.#visibility.unobserve(canvas);
    try {
      const poster = await createImageBitmap(await this.#library.poster(id));
      const scale = Math.min(WIDTH / poster.width, HEIGHT / poster.height);
      canvas.width = Math.ceil(poster.width * scale);
      canvas.height = Math.ceil(poster.height * scale);
      const context = canvas.getContext('2d')!;
      context.imageSmoothingQuality = 'high';
      context.drawImage(poster, 0, 0, canvas.width, canvas.height);
      poster.close();
    } catch {
      // The row stays without a poster, and the next render tries again.
      this.#canvases.delete(id);
    }
  }
}
