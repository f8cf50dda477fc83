export { FramewellError, type ErrorCode } from '../core/errors.js';
export { fitInside, type Box, type Size } from '../core/size.js';
export type { PageRequest, VideoInfo, VideoPage } from '../core/video-record.js';
export type { VideoRecord, VideoState } from '../core/video-record.js';
export { browserProblem } from '../codec/check-browser.js';
export { configure, type Settings } from '../codec/settings.js';
export { capabilities, type Capabilities } from './capabilities.js';

export type { PeaksOptions } from '../codec/read/audio/peaks.js';
export type { Video } from '../codec/read/open-video.js';
export type { ThumbnailOptions } from '../codec/read/preview/thumbnails.js';
export { usage, type Usage } from '../codec/read/usage.js';
export type { VideoSource } from '../codec/read/video-file.js';
export { openVideo, type OpenOptions } from './asset/open-video.js';

export { clipEnd, type Clip, type ClipId, type VideoAsset } from './asset/asset.js';
export { addClip, moveClip, removeClip, renameClip, splitClip, trimClip } from './asset/clips.js';
export { assetFromRecord, createAsset, type CreateAssetOptions } from './asset/create-asset.js';
export { playToEnd, removeKey, setKey, timeOnCurve } from './asset/curve.js';
export type { Curve, CurveKey, Ease, PlayToEnd } from './asset/curve.js';
export type { Edges } from './asset/edges.js';
export { parseAsset } from './asset/parse-asset.js';
export { curveFromSpeeds, type SpeedKey } from './asset/speeds.js';

export type { Clock } from './playback/clock.js';
export type { PlaybackMode } from './playback/context.js';
export type { Announcement, DrivenPlayer } from './playback/driven-player.js';
export type { FreePlayer } from './playback/free-player.js';
export { Playback, type PlaybackEvents, type PlaybackOptions } from './playback/playback.js';
export type { Readiness } from './playback/playback.js';
export type { PlayerEvents } from './playback/base-player.js';
export type { Player, PlayerOptions } from './playback/player.js';
export type { DrivenSequence } from './playback/sequence/driven-sequence.js';
export type { FreeSequence } from './playback/sequence/free-sequence.js';
export type { SequencePlayer, SequencePlayerOptions } from './playback/sequence/sequence-player.js';

export {
  addItem,
  changeItem,
  putAsset,
  removeItem,
  splitItem,
  trimItem,
  type NewItem,
} from './sequence/edits.js';
export type { SequenceLayer } from './sequence/layers.js';
export { parseSequence } from './sequence/parse-sequence.js';
export { itemTimes, sequenceDuration, type ItemTimes } from './sequence/schedule.js';
export type { AudioItem, DrawnItem, ImageItem, VideoItem } from './sequence/sequence.js';
export type { DrawItem, Sequence, SequenceItem } from './sequence/sequence.js';

export { createRenderer } from './render/create-renderer.js';
export type { Canvas, Layer, LayerSource, Renderer, RendererOptions } from './render/renderer.js';
export type { Rgb, Rgba, Shader, ShaderParams } from './render/renderer.js';

export { BrowserLibrary } from './library/browser-library.js';
export { announceLibraryChange, watchLibraryChanges } from './library/changes.js';
export { followConversion } from './library/follow-conversion.js';
export type { AddOptions, Library } from './library/library.js';
export type { Locator, VideoLocation } from './library/locate.js';
export { ServerLibrary } from './library/server-library.js';
export type { ServerLibraryOptions } from './library/server-requests.js';

export type { Container, Processor } from '../codec/write/plan.js';
export { releaseTake } from '../codec/write/store/take-claims.js';
export type { StoredTake } from '../codec/write/store/take-folder.js';
export { holdTake, listTakes, recoverTakes } from './capture/stored-takes.js';
export type { RecoverOptions, UnfinishedTake } from './capture/stored-takes.js';
export { takeSize, type Resolution } from '../core/take-size.js';
export { cssCursor, type CursorName } from './record/cursors.js';
export { record, type RecordSource } from './record/record.js';
export type { RecordOptions, SteppedOptions } from './record/record-options.js';
export { calibrateTabCapture } from './record/tab-colour.js';
export type { Take, TakeEvents, TakeFormat, TakeResult, TakeWarning } from './record/take.js';

export { cameraOnPath, type Camera, type CameraKey, type Vector } from './movie/camera-path.js';
export type { MovieOutput, PngOutput, RawOutput } from './movie/outputs.js';
export { planMovie, type FrameOptions, type MoviePlan } from './movie/plan.js';
export type { MovieProgress } from './movie/progress.js';
export { renderMovie, type Movie, type MovieOptions } from './movie/render-movie.js';
export type { Drawn, Jitter, Moment, Routing, Scene, SubFrame, Tick } from './movie/scene.js';
export { cameraInShots, cutsOf, type CameraMove, type Shot } from './movie/shots.js';

export { exportClip, exportSequence } from './export/index.js';
export type { ExportClipOptions, ExportResult, ExportSequenceOptions } from './export/options.js';
