import { SEAT_COUNT } from '../../seat/seats.ts';
import { linkedGroups } from '../linked.ts';
import { chancesIn, type HeadToHead } from './chances.ts';
import type { Appearance } from './entries.ts';
import { Estimates, estimateOf, type Gap, type Interval, tQuantile } from './estimates.ts';
import { fitMargins, pointsOf } from './margins.ts';
import { meanOf } from './samples.ts';
import { fitStrengths, type Strength } from './strengths.ts';

/** The seats of one match that are compared. */
export type Field = readonly Appearance[];

/** A pair's chances are the mean over this many of its matches, evenly spaced. */
const FIELDS_SAMPLED = 12;
const SAME_RATING = 1e-6;

/** Lower is better, and a DNF is last. */
const placeOf = ({ row }: Appearance): number => (row.dnf ? SEAT_COUNT + 1 : row.rank);

/** The models of some entries that compare with each other, because chains of shared matches link them all. */
export class RatedGroup {
  readonly ids: string[];
  private readonly indexes: Map<string, number>;
  private readonly fieldsOf = new Map<string, Set<Field>>();
  private readonly fit: ReturnType<typeof fitStrengths>;
  private readonly strengths: Estimates;
  /** Fitted when first asked for, since the ratings without DNFs need none. */
  private margins: Estimates | undefined;
  private readonly fitMargins: () => Estimates;

  /** Ratings and margins are against the mean of those in `reference`, or of all if it has none of the group. */
  constructor(fields: readonly Field[], reference: readonly string[]) {
    this.ids = [...new Set(fields.flat().map(({ entry }) => entry))].sort();
    this.indexes = new Map(this.ids.map((id, index) => [id, index]));
    for (const field of fields)
      for (const { entry } of field) this.fieldsOf.getOrInsertComputed(entry, () => new Set()).add(field);

    const matches = fields.map((field) => {
      const places = [...Map.groupBy(field, placeOf)].sort(([a], [b]) => a - b);
      return {
        seed: field[0]?.seed ?? 0,
        ranking: places.map(([, tied]) => tied.map(({ entry }) => this.index(entry))),
        seats: field.map(({ entry, row }) => ({ entry: this.index(entry), points: pointsOf(row) })),
      };
    });
    const known = reference.filter((id) => this.has(id));
    const zero = (known.length > 0 ? known : this.ids).map((id) => this.index(id));
    this.fit = fitStrengths(this.ids.length, matches);
    this.strengths = new Estimates(this.fit, zero);
    this.fitMargins = () => new Estimates(fitMargins(this.ids.length, matches), zero);
  }

  has(id: string): boolean {
    return this.indexes.has(id);
  }

  strength(id: string): Strength {
    const { value, interval } = estimateOf(this.ratingGap(id));
    return { rating: value, interval, seeds: this.strengths.seedsOf(this.index(id)) };
  }

  /** Without `b`, against the reference. */
  ratingGap(a: string, b?: string): Gap {
    return this.strengths.gap(this.index(a), b === undefined ? b : this.index(b));
  }

  marginGap(a: string, b?: string): Gap {
    this.margins ??= this.fitMargins();
    return this.margins.gap(this.index(a), b === undefined ? b : this.index(b));
  }

  /** From 1. Entries with equal ratings share one. */
  place(id: string): number {
    return 1 + this.ids.filter((other) => this.worth(other) > this.worth(id) + SAME_RATING).length;
  }

  /** Holds the true place with at least 95%: a rival counts as surely above or below only by Bonferroni's bound. */
  placeInterval(id: string): Interval | null {
    if (this.ratingGap(id, id).error === null) return null;
    const rivals = this.ids.filter((other) => other !== id).map((other) => this.ratingGap(id, other));
    const sure = rivals.filter(
      ({ value, error, seeds }) =>
        error !== null && Math.abs(value) > error * tQuantile(1 - 0.025 / rivals.length, seeds - 1),
    );
    const above = sure.filter(({ value }) => value < 0).length;
    return [1 + above, this.ids.length - (sure.length - above)];
  }

  /** How they did finish. An entry with several seats in a match, as the anchors have, counts once for each. */
  record(a: string, b: string): HeadToHead {
    const record = { ahead: 0, level: 0, behind: 0 };
    for (const field of this.shared(a, b)) {
      const placesOf = (id: string): number[] => field.filter(({ entry }) => entry === id).map(placeOf);
      for (const mine of placesOf(a)) {
        for (const theirs of placesOf(b)) record[mine < theirs ? 'ahead' : mine > theirs ? 'behind' : 'level']++;
      }
    }
    return record;
  }

  /** By the fitted model, among the rivals that they met with. Two that never met are put among each one's rivals. */
  chances(a: string, b: string): HeadToHead {
    const shared = this.shared(a, b);
    const fields = shared.length > 0 ? shared : [a, b].sort().flatMap((id) => [...(this.fieldsOf.get(id) ?? [])]);
    const sample = fields.filter((_, index) => index % Math.ceil(fields.length / FIELDS_SAMPLED) === 0);
    const all = sample.map((field) => {
      const taken = [a, b].map((id) => field.find(({ entry }) => entry === id));
      const others = field.filter((seat) => !taken.includes(seat)).map(({ entry }) => entry);
      return chancesIn(
        [a, b, ...others].slice(0, field.length).map((id) => this.worth(id)),
        this.fit.ties,
      );
    });
    const mean = (key: keyof HeadToHead): number => meanOf(all.map((one) => one[key]));
    return { ahead: mean('ahead'), level: mean('level'), behind: mean('behind') };
  }

  private shared(a: string, b: string): Field[] {
    return [...(this.fieldsOf.get(a) ?? [])].filter((field) => this.fieldsOf.get(b)?.has(field));
  }

  private worth(id: string): number {
    return this.fit.parameters[this.index(id)] ?? 0;
  }

  private index(id: string): number {
    return this.indexes.get(id) ?? -1;
  }
}

/** The reference's group first. A match with fewer than two seats to compare says nothing. */
export function ratedGroups(all: readonly Field[], reference: readonly string[]): RatedGroup[] {
  const fields = all.filter(({ length }) => length > 1);
  const hasReference = (group: RatedGroup): number => Number(reference.some((id) => group.has(id)));
  return linkedGroups(fields.map((field) => field.map(({ entry }) => entry)))
    .map((ids) => new Set(ids))
    .map((ids) => fields.filter(([seat]) => seat && ids.has(seat.entry)))
    .map((linked) => new RatedGroup(linked, reference))
    .sort((a, b) => hasReference(b) - hasReference(a));
}
