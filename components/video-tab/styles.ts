import { css } from 'lit';

export const styles = css`
  :host { display: flex; flex-direction: column; height: 480px; background: var(--surface); }
  .stage { position: relative; display: grid; flex: 1; place-items: center; background: var(--stage); }
  canvas { position: absolute; width: 100%; height: 100%; }
  p { margin: 8px 12px; font-variant-numeric: tabular-nums; }
  svg { width: 100%; height: 36px; background: var(--well); touch-action: none; user-select: none; }
  line { stroke: var(--line); }
  text { fill: var(--muted); }
  .playhead { stroke: var(--accent); stroke-width: 2; }
`;
