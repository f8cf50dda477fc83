// Types for React 19's JSX, which sets custom elements' properties and listens to `on<event>` by itself.

import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { Elements, Props } from './properties.js';

type ReactElements = {
  [Tag in keyof Elements]: DetailedHTMLProps<
    HTMLAttributes<Elements[Tag]['element']>,
    Elements[Tag]['element']
  > &
    Props<Tag>;
};

declare module 'react' {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React's own is one.
  namespace JSX {
    interface IntrinsicElements extends ReactElements {}
  }
}
