/** The handler name that marks a converted video's alpha track. It ends in a version: see docs/formats.md. */
export const ALPHA_TRACK_NAME = 'framewell alpha 1';
