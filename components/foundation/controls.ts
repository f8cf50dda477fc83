import { css } from 'lit';

/** Styles that the elements share: buttons, fields, lists and notices. */
export const controls = css`
  .icon {
    width: 20px;
    height: 20px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .icon:is(.play, .pause, .record, .stop, .previous, .next) {
    fill: currentColor;
  }

  button {
    display: inline-grid;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0;
    border: 0;
    border-radius: 6px;
    background: none;
    color: inherit;
    font: inherit;
    cursor: pointer;
  }
  button:hover:enabled {
    background: var(--line);
  }
  button:disabled {
    opacity: 0.35;
    cursor: default;
  }
  button.primary,
  button.primary:hover:enabled {
    background: var(--accent);
    color: var(--on-accent);
    outline-offset: 2px;
  }
  button.worded {
    padding: 0 14px;
  }
  button.outlined {
    border: 1px solid var(--line);
    white-space: nowrap;
  }
  button.dangerous,
  button.dangerous:hover:enabled {
    background: var(--danger);
    color: var(--on-accent);
    outline-offset: 2px;
  }

  input,
  select {
    margin: 0;
    color: inherit;
    font: inherit;
    accent-color: var(--accent);
  }
  input:is([type='text'], [type='search'], [type='number']),
  select {
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: 6px;
    background: var(--well);
  }
  input:disabled {
    opacity: 0.5;
  }
  input[aria-invalid='true'] {
    border-color: var(--danger);
    outline-color: var(--danger);
  }

  ul {
    margin: 0;
    padding: 0;
    list-style: none;
  }
  .actions {
    display: flex;
    /* In a confirmation, Cancel then lands where the button that opened it was. */
    justify-content: end;
  }
  [part='name'] {
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  [part='status'] {
    color: var(--muted);
    font-size: 12px;
    font-variant-numeric: tabular-nums;
  }
  [part='status'].alarming {
    color: var(--danger);
  }

  progress {
    width: 100%;
    height: 4px;
    overflow: clip;
    border-radius: 2px;
    appearance: none;
  }
  ::-webkit-progress-bar {
    background: var(--line);
  }
  ::-webkit-progress-value {
    background: var(--accent);
  }

  .notice {
    display: grid;
    gap: 6px;
    justify-items: center;
    max-width: 420px;
    padding: 16px;
    color: var(--muted);
    text-align: center;
    overflow-wrap: anywhere;
  }
  .notice .icon {
    width: 36px;
    height: 36px;
    stroke-width: 1;
  }
  .notice .icon.warning {
    color: var(--danger);
  }
  .notice strong {
    color: var(--text);
    font-size: 1.1em;
  }
  .notice p {
    margin: 0;
  }

  .spinner {
    width: 28px;
    height: 28px;
    border: 2px solid var(--line);
    border-top-color: var(--accent);
    border-radius: 50%;
  }
  @media (prefers-reduced-motion: no-preference) {
    .spinner {
      animation: spin 0.9s linear infinite;
    }
  }
  @keyframes spin {
    to {
      rotate: 1turn;
    }
  }

  .unseen {
    position: absolute;
    width: 1px;
    height: 1px;
    overflow: hidden;
    clip-path: inset(50%);
  }
`;
