/** Tells which of some things have been seen in every round for long enough. */
export class Patience<Thing> {
  private readonly limitMs: number;
  private readonly nameOf: (thing: Thing) => string;
  private since = new Map<string, number>();

  constructor(limitMs: number, nameOf: (thing: Thing) => string) {
    this.limitMs = limitMs;
    this.nameOf = nameOf;
  }

  /** Call it once a round, with all that the round has seen. */
  overdue(things: readonly Thing[]): Thing[] {
    const now = performance.now();
    this.since = new Map(things.map(this.nameOf).map((name) => [name, this.since.get(name) ?? now]));
    return things.filter((thing) => now - (this.since.get(this.nameOf(thing)) ?? now) >= this.limitMs);
  }
}
