export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
}

/** The largest box with `picture`'s aspect ratio that fits, centred, inside `area`. */
export function fitInside(picture: Size, area: Size): Box {
  const scale = Math.min(area.width / picture.width, area.height / picture.height);
  const width = Math.round(picture.width * scale);
  const height = Math.round(picture.height * scale);
  return { x: (area.width - width) >> 1, y: (area.height - height) >> 1, width, height };
}

export const sameSize = (a: Size, b: Size): boolean => a.width === b.width && a.height === b.height;

export const sizeText = ({ width, height }: Size): string => `${width}×${height}`;

/** As in Chrome's player, pixels are made square by stretching, never by shrinking. */
export function withSquarePixels({ width, height }: Size, pixelAspect: number): Size {
  return {
    width: Math.round(width * Math.max(1, pixelAspect)),
    height: Math.round(height / Math.min(1, pixelAspect)),
  };
}
