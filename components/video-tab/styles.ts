import { css } from 'lit';

export const styles = css`
  :host {
    --playhead: var(--framewell-playhead, light-dark(#e0362c, #ff6b5e));
    height: 520px;
  }

  [part='stage'] {
    position: relative;
    display: grid;
    flex: 1;
    place-items: center;
    min-height: 60px;
    overflow: auto;
    background: var(--stage);
  }
  .picture,
  .picture canvas {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .transparent :is(.picture, [part='track']) > canvas {
    background: repeating-conic-gradient(
        light-dark(#cfd2d8, #44474f) 0 25%,
        light-dark(#fff, #2c2e34) 0 50%
      )
      0 0 / 16px 16px;
  }
  /* Most videos and frames load quickly, and their loading notice would only flash. */
  .loading,
  [part='pending'].stale {
    animation: appear 0s 0.2s backwards;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
  [part='pending'],
  [part='exporting'],
  [part='problem'],
  [part='warning'] {
    position: absolute;
    margin: 0;
    border-radius: 4px;
    background: var(--surface);
  }
  [part='pending'] {
    inset: 12px 12px auto auto;
    padding: 4px 10px;
    font-variant-numeric: tabular-nums;
  }
  [part='exporting'] {
    inset: 12px auto auto 12px;
    padding: 4px 4px 4px 12px;
  }
  [part='exporting'],
  [part='exporting'] label {
    display: flex;
    gap: 10px;
    align-items: center;
  }
  [part='exporting'] progress {
    width: 100px;
  }
  [part='problem'],
  [part='warning'] {
    inset: auto 12px 12px;
    padding: 8px 12px;
    border-left: 3px solid var(--danger);
  }
  [part='warning'] {
    right: auto;
    border-color: var(--muted);
  }

  [part='toolbar'] {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 14px;
    align-items: center;
    padding: 6px 12px;
    border-top: 1px solid var(--line);
  }
  .group {
    display: flex;
    gap: 2px;
  }
  [part='readout'] {
    display: flex;
    flex: 1;
    gap: 8px;
    align-items: baseline;
    min-width: 0;
    overflow: hidden;
    color: var(--muted);
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
  [part='readout'] b {
    color: var(--text);
    font-size: 1.15em;
    font-weight: 600;
  }

  [part='timeline'] {
    position: relative;
    flex: none;
    margin: 0 14px 12px;
    direction: ltr;
    touch-action: none;
    user-select: none;
  }
  .overlay {
    position: absolute;
    inset: 0;
    overflow: clip;
    border-radius: inherit;
    pointer-events: none;
  }
  .overlay > * {
    position: absolute;
  }
  .overlay > svg {
    width: 100%;
    height: 100%;
  }

  [part='ruler'] {
    position: relative;
    height: 28px;
    outline: none;
    color: var(--muted);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    cursor: col-resize;
  }
  [part='ruler'] path {
    stroke: color-mix(in srgb, var(--text) 30%, var(--surface));
  }
  [part='ruler'] span {
    top: 6px;
    padding-left: 5px;
    white-space: nowrap;
  }

  /* When zoomed in, the playhead is as wide as its frame. */
  [part='playhead'] {
    top: 0;
    bottom: 0;
    border-left: 2px solid var(--playhead);
    background: color-mix(in srgb, var(--playhead) 16%, transparent);
  }
  [part='playhead']::before {
    content: '';
    position: absolute;
    left: -7px;
    width: 12px;
    height: 11px;
    background: var(--playhead);
    clip-path: polygon(0 0, 100% 0, 100% 50%, 50% 100%, 0 50%);
  }
  [part='ruler']:focus-visible {
    border-radius: 4px 4px 0 0;
    background: color-mix(in srgb, var(--accent) 9%, transparent);
    box-shadow: inset 0 -2px var(--accent);
  }

  [part='strip'] {
    position: relative;
    overflow: clip;
    border-top: 1px solid var(--line);
    box-sizing: content-box;
    background: var(--well);
    cursor: crosshair;
  }
  [part='strip'][data-hint]::before {
    content: attr(data-hint);
    position: absolute;
    inset: 0;
    display: grid;
    place-items: center;
    color: var(--muted);
    font-size: 12px;
  }
  [part~='band'] {
    position: absolute;
    display: flex;
    align-items: center;
    contain: strict;
    border-radius: 4px;
    background: color-mix(in srgb, var(--accent) 26%, var(--surface));
    font-size: 12px;
    cursor: pointer;
  }
  .crowd {
    position: absolute;
    width: 100%;
    height: 100%;
    fill: color-mix(in srgb, var(--accent) 26%, var(--surface));
  }
  .crowd path {
    cursor: pointer;
  }
  [part~='band'] span {
    padding: 0 7px;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [part~='band']:hover {
    background: color-mix(in srgb, var(--accent) 38%, var(--surface));
  }
  [part~='band'][part~='picked'] {
    background: var(--accent);
    color: var(--on-accent);
    font-weight: 600;
    cursor: grab;
  }

  [part='track'] {
    position: relative;
    border-radius: 0 0 4px 4px;
    background: var(--well);
    cursor: crosshair;
  }
  .picking :is([part='strip'], [part='track']) {
    cursor: default;
  }
  [part='track'] > canvas,
  [part='waveform'] {
    display: block;
    width: 100%;
    height: 48px;
  }
  [part='waveform'] {
    height: 38px;
    padding: 3px 0;
    fill: color-mix(in srgb, var(--accent) 60%, var(--muted));
  }
  .faint {
    fill: color-mix(in srgb, var(--accent) 16%, transparent);
    stroke: color-mix(in srgb, var(--accent) 45%, transparent);
  }
  [part='selection'] {
    top: 0;
    bottom: 0;
    border-block: 2px solid var(--accent);
    box-shadow: 0 0 0 100vmax color-mix(in srgb, var(--surface) 55%, transparent);
  }

  /* Handles stand outside the clip, so that both can be reached however short it is. */
  [part~='handle'] {
    position: absolute;
    top: 0;
    bottom: 0;
    z-index: 1;
    width: 11px;
    border-radius: 0 5px 5px 0;
    outline-offset: 1px;
    background: linear-gradient(var(--on-accent) 0 0) center / 2px 18px no-repeat var(--accent);
    cursor: ew-resize;
  }
  [part~='handle'][part~='start'] {
    translate: -100%;
    border-radius: 5px 0 0 5px;
  }
  [part~='handle']::before {
    content: '';
    position: absolute;
    inset: 0 -4px;
  }
  [part~='handle'].away {
    opacity: 0;
    pointer-events: none;
  }
  @media (pointer: coarse) {
    [part~='start']::before {
      left: -20px;
    }
    [part~='end']::before {
      right: -20px;
    }
  }

  [part='fields'] {
    display: flex;
    flex-wrap: wrap;
    gap: 8px 14px;
    padding: 10px 14px;
    border-top: 1px solid var(--line);
  }
  label {
    display: flex;
    gap: 6px;
    align-items: center;
    min-height: 28px;
  }
  label span {
    color: var(--muted);
  }
  label.name {
    flex: 1 1 140px;
  }
  label.name input {
    flex: 1;
    width: 0;
  }
  :is(label.start, label.end) input {
    width: 7.2em;
    font-variant-numeric: tabular-nums;
  }
  label.volume input {
    width: 84px;
  }

  @container (width < 760px) {
    .total {
      display: none;
    }
  }
  @container (width < 670px) {
    [part='toolbar'] {
      justify-content: space-between;
      column-gap: 0;
    }
    [part='readout'] {
      flex-basis: calc(100% - 110px);
      justify-content: end;
    }
  }
  @container (width < 400px) {
    [part='readout'] ~ .group {
      gap: 0;
    }
    [part='readout'] ~ .group button {
      width: 26px;
      min-width: 0;
    }
  }
  @container (width < 590px) {
    label.name {
      flex-basis: 100%;
    }
    :is(label.start, label.end) input {
      width: 6.6em;
    }
  }

  @media (forced-colors: active) {
    [part='timeline'] {
      forced-color-adjust: none;
    }
  }
`;
