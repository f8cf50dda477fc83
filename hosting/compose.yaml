# One server, two workers and their queue, on a bucket of yours. docs/hosting.md lists what to put in .env.

x-framewell: &framewell
  build: { context: .., dockerfile: hosting/Dockerfile }
  user: node
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  # Uploads and conversions pass through here, and may be larger than memory.
  volumes: [/tmp]
  depends_on: [redis]
  restart: unless-stopped

x-settings: &settings
  FRAMEWELL_QUEUE: redis://redis:6379
  FRAMEWELL_STORE: ${FRAMEWELL_STORE:?such as s3://videos}
  FRAMEWELL_ENDPOINT: ${FRAMEWELL_ENDPOINT:-}
  FRAMEWELL_LOG: json
  AWS_REGION: ${AWS_REGION:-us-east-1}
  AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?}
  AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?}

services:
  server:
    <<: *framewell
    environment:
      <<: *settings
      FRAMEWELL_TOKEN: ${FRAMEWELL_TOKEN:?a secret that clients send}
      FRAMEWELL_ALLOW_HOST: ${FRAMEWELL_ALLOW_HOST:-}
      FRAMEWELL_ALLOW_ORIGIN: ${FRAMEWELL_ALLOW_ORIGIN:-}
      FRAMEWELL_RESUMABLE: '1'
    ports: ['127.0.0.1:7350:7350']
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:7350/health').then(({ ok }) => process.exit(ok ? 0 : 1))",
        ]

  worker:
    <<: *framewell
    command: [worker, --threads, '2']
    environment: *settings
    stop_grace_period: 35s
    deploy:
      replicas: 2
      resources:
        limits: { cpus: '2', memory: 4G }

  redis:
    image: redis:7-alpine
    restart: unless-stopped
