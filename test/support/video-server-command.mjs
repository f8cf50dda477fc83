import { register } from 'tsx/esm/api';

/** Lets a test in the browser start and stop one real server, whose users go by `x-user`. */
export function videoServerCommand() {
  let origin;
  let running;
  let place = {};
  return {
    name: 'video-server',
    serverStart: ({ config }) => void (origin = `http://localhost:${config.port}`),
    serverStop: () => running?.close(),
    async executeCommand({ command, payload }) {
      if (command !== 'video-server') return undefined;
      if (payload === 'stop') {
        await running.close();
        running = undefined;
        return true;
      }
      if (!place.data) register();
      const { startServer } = await import('./server.mjs');
      const options = {
        ...place,
        allowedOrigins: [origin],
        authenticate: (request) => request.headers['x-user'] ?? 'all',
      };
      running ??= await startServer({ after() {} }, options);
      place = { data: running.data, port: running.port };
      return running.url;
    },
  };
}
