// Notices are one-way messages. A comlink call always gets a reply, which would double the cost of the messages that
// are sent for every frame. Notices and calls share a port, and so stay in order.

type Handlers<T> = Record<keyof T, (...args: never[]) => void>;

interface Port {
  postMessage(message: unknown, options: StructuredSerializeOptions): void;
  addEventListener(type: 'message', listener: (event: MessageEvent) => void): void;
}

/** A proxy whose methods call the other thread's handlers. VideoFrame and Uint8Array arguments are transferred. */
export function noticesTo<T extends Handlers<T>>(port: Port): T {
  const send = (notice: string, args: unknown[]): void => {
    const transfer = args.flatMap((arg): Transferable[] =>
      arg instanceof VideoFrame ? [arg] : arg instanceof Uint8Array ? [arg.buffer] : [],
    );
    port.postMessage({ notice, args }, { transfer });
  };
  return new Proxy({} as T, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        send(name, args),
  });
}

export function receiveNotices<T extends Handlers<T>>(port: Port, handlers: T): void {
  port.addEventListener(
    'message',
    ({ data }: MessageEvent<{ notice?: keyof T; args: never[] }>) => {
      if (data.notice) handlers[data.notice](...data.args);
    },
  );
}
