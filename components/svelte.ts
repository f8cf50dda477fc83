// Types for Svelte 5's templates.

import type { HTMLAttributes } from 'svelte/elements';
import type { Elements, Props } from './properties.js';

type SvelteElements = {
  [Tag in keyof Elements]: Omit<HTMLAttributes<Elements[Tag]['element']>, keyof Props<Tag>> &
    Props<Tag>;
};

declare module 'svelte/elements' {
  interface SvelteHTMLElements extends SvelteElements {}
}
