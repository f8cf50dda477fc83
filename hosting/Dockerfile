# From the repository's root: docker build -f hosting/Dockerfile -t framewell .

FROM node:26-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN mkdir /packed && npm pack --pack-destination /packed

FROM node:26-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends ffmpeg procps \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
COPY --from=build /packed /packed
RUN npm install /packed/*.tgz bullmq ioredis @aws-sdk/client-s3 @aws-sdk/lib-storage \
    @tus/server @tus/file-store @tus/s3-store \
  && npm cache clean --force \
  && install -d -o node -g node /data
USER node
WORKDIR /data
EXPOSE 7350
ENTRYPOINT ["/app/node_modules/.bin/framewell"]
CMD ["serve", "--host", "0.0.0.0"]
