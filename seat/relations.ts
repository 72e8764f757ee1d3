/** In the engine's own order. */
export const RELATIONS = ['armistice', 'war', 'ceasefire', 'peace', 'alliance', 'no_contact'] as const;
export type Relation = (typeof RELATIONS)[number];
