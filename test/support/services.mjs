// Redis, SeaweedFS and nginx on loopback, started and stopped by the tests that need them.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { after, before } from 'node:test';
import { S3 } from '@aws-sdk/client-s3';
import { SERVICES } from '../../scripts/programs.mjs';
import { newFolder } from './folders.mjs';
import { until } from './server.mjs';

function skipWithout(...names) {
  const missing = names.filter((name) => !SERVICES[name]());
  return (
    missing.length > 0 && `${missing.join(' and ')} not installed: run node scripts/services.mjs`
  );
}
/** For a test's options. */
export const [skip, skipNginx] = [skipWithout('redis', 'seaweedfs'), skipWithout('nginx')];

Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test-secret',
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
});

async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

function start(program, args) {
  const child = spawn(program, args, { stdio: 'ignore', cwd: newFolder() });
  const ended = once(child, 'close');
  return () => (child.kill('SIGKILL'), ended);
}

const answers = (port) =>
  once(connect(port, '127.0.0.1').end(), 'connect').then(Boolean, () => false);

/** It keeps nothing on disk, so a restart forgets every job. */
export function useRedis() {
  const redis = {
    async start() {
      redis.port ??= (await freePorts(1))[0];
      redis.stop = start(SERVICES.redis(), [
        '--port',
        redis.port,
        '--bind',
        '127.0.0.1',
        '--save',
        '',
      ]);
      await until(() => answers(redis.port));
    },
    /** A queue that nothing else uses. */
    newQueue: () => `redis://127.0.0.1:${redis.port}#${crypto.randomUUID()}`,
  };
  before(() => skip || redis.start());
  after(() => redis.stop?.());
  return redis;
}

export function useS3() {
  const s3 = {
    newStore: () => ({ store: `s3://videos/${crypto.randomUUID()}`, endpoint: s3.endpoint }),
  };
  before(async () => {
    if (skip) return;
    const parts = ['s3', 'master', 'volume', 'filer'];
    const ports = await freePorts(8);
    s3.endpoint = `http://127.0.0.1:${ports[0]}`;
    s3.stop = start(SERVICES.seaweedfs(), [
      ...'server -s3 -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0'.split(
        ' ',
      ),
      ...'-volume.max=50 -master.volumeSizeLimitMB=256 -master.raftHashicorp -master.electionTimeout=200ms -master.heartbeatInterval=50ms'.split(
        ' ',
      ),
      ...parts.flatMap((part, i) => [
        `-${part}.port=${ports[i]}`,
        `-${part}.port.grpc=${ports[i + 4]}`,
      ]),
    ]);
    s3.client = new S3({
      endpoint: s3.endpoint,
      forcePathStyle: true,
      region: 'us-east-1',
      maxAttempts: 1,
    });
    await until(() => s3.client.createBucket({ Bucket: 'videos' }).catch(() => false));
    await until(() =>
      s3.client.putObject({ Bucket: 'videos', Key: 'ready', Body: 'yes' }).catch(() => false),
    );
  });
  after(() => s3.stop?.());
  return s3;
}

/** Runs nginx with `lines` in its one server block until the end of the test. Gives its URL. */
export async function startNginx(test, lines) {
  const [[port], folder] = [await freePorts(1), newFolder()];
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (kind) => `${kind}_temp_path ${folder}/${kind};`,
  );
  writeFileSync(
    `${folder}/nginx.conf`,
    `daemon off; master_process off; pid ${folder}/pid; events {}
    http { access_log off; ${temporary.join(' ')} server { listen 127.0.0.1:${port}; ${lines} } }`,
  );
  test.after(start(SERVICES.nginx(), ['-e', `${folder}/log`, '-c', `${folder}/nginx.conf`]));
  await until(() => answers(port), 10_000);
  return `http://127.0.0.1:${port}`;
}
