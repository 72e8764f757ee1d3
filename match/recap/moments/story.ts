import type { TurnRecord, WorldEvent } from '../../turn-record.ts';
import type { Actors, Cast } from '../cast.ts';
import type { Moment, Recap } from '../format.ts';

/** What moments are drawn from. */
export interface Story extends Pick<Recap, 'standings' | 'history' | 'ending' | 'phase'> {
  records: readonly TurnRecord[];
  /** Names a seat by its challenger. */
  cast: Cast;
  /** Names a seat by who was playing it. */
  actors: Pick<Actors, 'name' | 'actor'>;
}

/** Without `challenger`, it is whoever was playing the seat. */
export type Draft = Omit<Moment, 'challenger'> & { challenger?: string };

export type Seen<Kind extends WorldEvent['kind']> = Extract<WorldEvent, { kind: Kind }> & { shownOn: number };

/** The events of some kinds, in order, each with the turn of the record that holds it. */
export function eventsOf<Kind extends WorldEvent['kind']>({ records }: Story, ...kinds: Kind[]): Seen<Kind>[] {
  return records.flatMap(({ turn, events }) =>
    events
      .filter((event): event is Extract<WorldEvent, { kind: Kind }> => kinds.some((kind) => kind === event.kind))
      .map((event) => ({ ...event, shownOn: turn })),
  );
}

/** A weight that starts at `least` and grows by `extra`, up to `most`. */
export const weigh = (least: number, extra: number, most: number): number => Math.min(most, Math.round(least + extra));
