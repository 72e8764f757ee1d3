import type { Incoming, Info } from './wire/incoming.ts';

export type TreatyClause = Omit<Info<'DIPLOMACY_CREATE_CLAUSE'>, 'counterpart'>;

export interface Meeting {
  clauses: TreatyClause[];
  weAccepted: boolean;
  theyAccepted: boolean;
  /** When its clauses last changed. */
  turn: number;
}

/** The treaties that one seat is negotiating. Freeciv calls each negotiation a meeting. */
export class Meetings {
  private readonly open = new Map<number, Meeting>();
  /** By rival, the last turn on which it took back an offer. */
  readonly withdrawnOn = new Map<number, number>();

  with(rival: number): Meeting | undefined {
    return this.open.get(rival);
  }

  /** The terms that one side has signed. When anyone ends a pact the engine voids the signatures, and leaves the terms. */
  offer(rival: number): Meeting | undefined {
    const meeting = this.open.get(rival);
    return meeting?.clauses.length && (meeting.weAccepted || meeting.theyAccepted) ? meeting : undefined;
  }

  apply({ name, body }: Incoming, turn: number): void {
    if (name === 'DIPLOMACY_INIT_MEETING') this.table(body.counterpart, [], turn);
    else if (name === 'DIPLOMACY_CREATE_CLAUSE') this.table(body.counterpart, [...this.clausesBut(body), body], turn);
    else if (name === 'DIPLOMACY_REMOVE_CLAUSE') this.table(body.counterpart, this.clausesBut(body), turn);
    else if (name === 'DIPLOMACY_ACCEPT_TREATY') Object.assign(this.open.get(body.counterpart) ?? {}, body);
    else if (name === 'DIPLOMACY_CANCEL_MEETING') {
      const meeting = this.open.get(body.counterpart);
      if (body.by === body.counterpart && meeting?.theyAccepted && !meeting.weAccepted)
        this.withdrawnOn.set(body.counterpart, turn);
      this.open.delete(body.counterpart);
    }
  }

  /** Any change to the clauses voids both signatures. */
  private table(rival: number, clauses: TreatyClause[], turn: number): void {
    this.open.set(rival, { clauses, weAccepted: false, theyAccepted: false, turn });
  }

  private clausesBut({ counterpart, giver, type, value }: Info<'DIPLOMACY_CREATE_CLAUSE'>): TreatyClause[] {
    const clauses = this.open.get(counterpart)?.clauses ?? [];
    return clauses.filter((other) => other.giver !== giver || other.type !== type || other.value !== value);
  }
}
