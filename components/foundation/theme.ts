import { css } from 'lit';

/** The colours, font and outer box that all elements share. Hosts set the `--framewell-*` properties. */
export const theme = css`
  :host {
    --surface: var(--framewell-surface, light-dark(#ffffff, #1b1d22));
    --text: var(--framewell-text, light-dark(#1a1d24, #e8eaee));
    --accent: var(--framewell-accent, light-dark(#2158d8, #7aa7ff));
    --on-accent: var(--framewell-on-accent, light-dark(#ffffff, #0c1426));
    --danger: var(--framewell-danger, light-dark(#c22626, #ff8578));
    --stage: var(--framewell-stage, light-dark(#e9ebef, #0d0e11));
    --radius: var(--framewell-radius, 8px);
    --muted: color-mix(in srgb, var(--text) 68%, var(--surface));
    --line: color-mix(in srgb, var(--text) 16%, var(--surface));
    --well: color-mix(in srgb, var(--text) 5%, var(--surface));

    display: block;
    min-width: 0;
    container-type: inline-size;
    border-radius: var(--radius);
    color: var(--text);
    font: var(--framewell-font, 13px / 1.4 system-ui, sans-serif);
  }

  .frame {
    position: relative;
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: clip;
    border: 1px solid var(--line);
    border-radius: inherit;
    outline: none;
    background: var(--surface);
  }

  :host([hidden]),
  [hidden] {
    display: none !important;
  }

  * {
    box-sizing: border-box;
  }

  :focus-visible {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }
`;
