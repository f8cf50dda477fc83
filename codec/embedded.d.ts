/** `worker:./x.ts` is that module and its imports as the text of one script. See scripts/workers.mjs. */
declare module 'worker:*' {
  const source: string;
  export default source;
}

/** `text:./x.svg` is that file's text. */
declare module 'text:*' {
  const text: string;
  export default text;
}

/** `wat:./x.wat` is that WebAssembly module's bytes. */
declare module 'wat:*' {
  const code: Uint8Array<ArrayBuffer>;
  export default code;
}
