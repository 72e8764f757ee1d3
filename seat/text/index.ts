export { cityText, mapWindowText, pathText, rulesText } from './lookups.ts';
export { moveAnswerText } from './move.ts';
export { observationText } from './observation.ts';
export type { TextOptions } from './style.ts';
export { teamChannelText } from './team.ts';
export { type Locate, quote } from './words.ts';
