import { css } from 'lit';

export const styles = css`
  :host {
    display: inline-flex;
    gap: 4px;
    container-type: normal;
    vertical-align: middle;
  }

  .place {
    display: flex;
    gap: 4px;
    height: 32px;
    anchor-name: --recorder;
  }
  .place.taken {
    width: 148px;
  }
  .place button {
    display: flex;
    gap: 4px;
    height: 32px;
    padding: 0 12px 0 7px;
    background: var(--surface);
  }
  .place .icon.record {
    color: var(--danger);
  }

  [popover],
  dialog {
    padding: 0;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--surface);
    color: inherit;
  }
  [popover] {
    inset: auto;
    margin: 0;
    position-anchor: --recorder;
  }

  [part='bar']:popover-open {
    top: anchor(top);
    left: anchor(left);
    display: flex;
    align-items: center;
    width: 148px;
    height: 32px;
    padding-left: 11px;
    overflow: clip;
  }
  [part='dot'] {
    width: 10px;
    height: 10px;
    margin-right: 8px;
    border-radius: 50%;
    background: #e5322d;
    forced-color-adjust: none;
  }
  [part='dot'].still {
    background: var(--muted);
  }
  [part='time'] {
    flex: 1;
    font-variant-numeric: tabular-nums;
  }

  [part='panel'] {
    width: min(320px, 100vw - 16px);
    max-height: 60vh;
    margin-block: 6px;
    box-shadow: 0 6px 24px #0003;
    position-area: block-end span-inline-start;
    position-try-fallbacks:
      flip-inline,
      flip-block,
      flip-block flip-inline;
  }
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    padding: 10px 12px;
  }
  li + li {
    border-top: 1px solid var(--line);
  }
  [part='warning'],
  [part='problem'] {
    margin: 0;
    padding: 8px 12px;
    border-radius: 6px;
    background: color-mix(in srgb, var(--danger) 12%, var(--surface));
  }
  .actions {
    gap: 6px;
  }

  dialog {
    width: 380px;
    box-shadow: 0 12px 48px #0005;
  }
  dialog::backdrop {
    background: #0006;
  }
  form {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 10px 14px;
    padding: 18px 20px;
  }
  form > * {
    grid-column: 1 / -1;
  }
  dialog:has(.rendering) {
    width: 560px;
  }
  .rendering {
    display: grid;
    gap: 10px;
    padding: 18px 20px;
  }
  .rendering .actions {
    align-items: center;
    justify-content: space-between;
  }
  [part='preview'] {
    width: 100%;
    aspect-ratio: 16 / 9;
    border-radius: 6px;
    background: var(--stage);
    object-fit: contain;
  }
  h2 {
    margin: 0 0 4px;
    font-size: 1.2em;
  }
  .field {
    display: grid;
    grid-template-columns: subgrid;
    align-items: center;
  }
  .switches {
    display: grid;
    grid-column: 2;
  }
  .switch {
    display: flex;
    gap: 8px;
    align-items: center;
    min-height: 26px;
  }
  .switch:has(:disabled) {
    color: color-mix(in srgb, var(--text) 45%, var(--surface));
  }
`;
