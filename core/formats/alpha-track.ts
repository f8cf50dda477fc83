/** The handler's name on the track that holds a converted video's alpha, with its version: see docs/formats.md. */
export const ALPHA_TRACK_NAME = 'framewell alpha 1';
