import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * A connection to a port that can be cut. It counts the bytes that clients have `sent`, and at
 * `cutAt` of them it drops every connection and calls `onCut`, once. It drops a connection whose
 * bytes it `passes` no longer, and while it `hangs` they go nowhere.
 */
export async function startRelay(test, port) {
  const sockets = new Set();
  const relay = { port, sent: 0, cutAt: Infinity, onCut() {}, passes: () => true, hangs: false };
  const cut = () => sockets.forEach((socket) => socket.destroy());
  const server = createServer((client) => {
    const upstream = connect(relay.port, '127.0.0.1');
    client.on('data', (bytes) => {
      if (!relay.passes(bytes.toString('latin1', 0, 2000))) upstream.destroy();
      if (relay.hangs) upstream.cork();
    });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(from);
      from
        .on('error', () => {})
        .on('close', () => (sockets.delete(from), to.destroy()))
        .pipe(to);
    }
    client.on('data', ({ length }) => {
      if ((relay.sent += length) < relay.cutAt) return;
      relay.cutAt = Infinity;
      cut();
      relay.onCut();
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  test.after(() => (server.close(), cut()));
  return Object.assign(relay, { url: `http://127.0.0.1:${server.address().port}` });
}
