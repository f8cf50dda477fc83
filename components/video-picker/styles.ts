import { css } from 'lit';

export const styles = css`
  :host {
    height: 420px;
  }

  [part='toolbar'] {
    display: flex;
    gap: 8px;
    padding: 10px 12px;
    border-bottom: 1px solid var(--line);
  }
  [part='toolbar'] input {
    flex: 1;
    height: 30px;
  }
  button.upload {
    display: flex;
    gap: 5px;
    padding-left: 10px;
  }
  [part='problem'] {
    margin: 0;
    padding: 8px 12px;
    background: color-mix(in srgb, var(--danger) 12%, var(--surface));
  }

  .scroller {
    display: flex;
    flex: 1;
    flex-direction: column;
    overflow: auto;
  }
  .notice,
  .more {
    flex: none;
    margin: auto;
  }
  .more {
    margin-block: 10px;
  }
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr) auto;
    gap: 4px 12px;
    align-items: center;
    padding: 8px 12px;
    border-bottom: 1px solid var(--line);
  }

  [part='poster'] {
    display: grid;
    place-items: center;
    width: 96px;
    height: 54px;
    overflow: clip;
    border-radius: 4px;
    background: var(--stage);
    color: var(--muted);
  }
  canvas {
    width: 96px;
    height: 54px;
    object-fit: contain;
  }
  .text {
    display: grid;
    gap: 2px;
  }
  [part='warning'] {
    color: var(--danger);
    font-size: 12px;
  }
  .actions {
    gap: 4px;
  }

  [part='drop'] {
    position: absolute;
    inset: 6px;
    display: grid;
    place-items: center;
    border: 2px dashed var(--accent);
    border-radius: inherit;
    background: color-mix(in srgb, var(--surface) 88%, transparent);
    font-size: 1.2em;
    font-weight: 600;
    pointer-events: none;
  }

  @container (width < 500px) {
    li {
      grid-template-columns: auto minmax(0, 1fr);
    }
    [part='poster'] {
      grid-row: span 2;
    }
  }
`;
