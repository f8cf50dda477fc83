// Types for Vue 3's templates: https://vuejs.org/guide/extras/web-components#non-vue-web-components-and-typescript

import type { HTMLAttributes, PublicProps } from 'vue';
import type { Elements } from './properties.js';

type VueListeners<Events> = {
  [Type in keyof Events & string as `on${Capitalize<Type>}`]?: (event: Events[Type]) => void;
};

type VueProps<Tag extends keyof Elements> = Elements[Tag]['properties'] &
  VueListeners<Elements[Tag]['events']>;

type VueElements = {
  [Tag in keyof Elements]: new () => Elements[Tag]['element'] & {
    $props: Omit<HTMLAttributes, keyof VueProps<Tag>> & VueProps<Tag> & PublicProps;
  };
};

declare module 'vue' {
  interface GlobalComponents extends VueElements {}
}
