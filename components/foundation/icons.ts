import { html, type TemplateResult } from 'lit';

/** SVG paths for a 20×20 view box. */
const PATHS = {
  play: 'M6.5 4.2v11.6L16 10z',
  stop: 'M5.5 5.5h9v9h-9z',
  pause: 'M6 5h2v10H6zM12 5h2v10h-2z',
  record: 'M10 5.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9',
  previous: 'M5.5 5v10M14.5 5.5v9L8.5 10z',
  next: 'M14.5 5v10M5.5 5.5v9l6-4.5z',
  setStart: 'M8 4H4.5v12H8M9 10h7m-3-3 3 3-3 3',
  setEnd: 'M12 4h3.5v12H12M11 10H4m3-3-3 3 3 3',
  remove: 'M4 6h12M8 6V4h4v2M5.5 6l.7 10h7.6l.7-10M8.5 9v4m3-4v4',
  undo: 'M7.5 4.5 4 8l3.5 3.5M4 8h8a3.8 3.8 0 0 1 0 7.6H9',
  redo: 'M12.5 4.5 16 8l-3.5 3.5M16 8H8a3.8 3.8 0 0 0 0 7.6h3',
  zoomIn: 'M9 4a5 5 0 1 0 0 10A5 5 0 0 0 9 4m3.7 8.7 3.8 3.8M7 9h4M9 7v4',
  zoomOut: 'M9 4a5 5 0 1 0 0 10A5 5 0 0 0 9 4m3.7 8.7 3.8 3.8M7 9h4',
  fit: 'M3 5v10M17 5v10M6 10h8M8 7.5 5.5 10 8 12.5m4-5 2.5 2.5-2.5 2.5',
  download: 'M10 3.5v9m-3.5-3L10 13l3.5-3.5M4 14v2.5h12V14',
  exportClip: 'M11 5H3v10h8M6 5v10M3 8.3h3m-3 3.4h3M10 10h7.5m-3-3 3 3-3 3',
  saveFrame: 'M3 6.5h3L7.5 4.5h5L14 6.5h3v9H3zM10 8.2a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5',
  upload: 'M10 13V4M6.5 7 10 3.5 13.5 7M4 14v2.5h12V14',
  film: 'M3 4h14v12H3zM6 4v12m8-12v12M3 8h3m-3 4h3m8-4h3m-3 4h3',
  warning: 'M10 3.5 17.5 16h-15zM10 8.5v3.5m0 2v.01',
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): TemplateResult {
  return html`<svg class="icon ${name}" viewBox="0 0 20 20" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}
