<script setup lang="ts">
import { createAsset, openVideo, type VideoAsset } from 'framewell';
import 'framewell/elements';
import 'framewell/vue';
import { ref } from 'vue';

const asset = ref<VideoAsset>();
createAsset('/intro.mp4').then((made) => (asset.value = made));

async function show(loaded: VideoAsset) {
  const video = await openVideo(loaded);
  Object.assign(window, { result: { frame: await video.frameAt(1.5), duration: loaded.duration } });
}
</script>

<template>
  <video-tab
    :asset="asset"
    hideFields
    @change="asset = $event.detail.after"
    @load="show($event.detail.asset)"
  />
  <video-picker @asset="asset = $event.detail.asset" />
  <!-- @vue-expect-error A size is a number. -->
  <video-recorder v-if="false" maxBytes="many" />
  <!-- @vue-expect-error A change has no asset. -->
  <video-tab v-if="false" @change="$event.detail.asset" />
</template>
