import type { SeatStyle } from '../../match/scoreboard.ts';
import { isIllegal } from '../../match/seat-log.ts';
import type { TurnRecord } from '../../match/turn-record.ts';
import { SEATS } from '../../seat/seats.ts';
import type { MoveEntry } from './journal-entries.ts';

/** Counts how each seat plays, for the final scoreboard. */
export class StyleCounter {
  readonly styles = SEATS.map(
    (): SeatStyle => ({ citiesFounded: 0, technologies: 0, attacks: 0, treatiesBroken: 0, refusals: {} }),
  );

  noteMove({ seat, log = [] }: MoveEntry): void {
    const refusals = this.styles[seat]?.refusals ?? {};
    for (const { code } of log.filter(isIllegal)) if (code) refusals[code] = (refusals[code] ?? 0) + 1;
  }

  /** What the engine does with a seat after its DNF is not that player's style. */
  noteTurn({ events, seats }: TurnRecord, isDnf: (seat: number) => boolean): void {
    for (const [seat, style] of this.styles.entries()) {
      if (isDnf(seat)) continue;
      style.technologies = Math.max(style.technologies, seats[seat]?.techs ?? 0);
      for (const event of events) {
        if (event.kind === 'city_founded' && event.seat === seat) style.citiesFounded++;
        if (event.kind === 'combat' && event.seat === seat) style.attacks++;
        if (event.kind === 'relation' && event.how === 'broken' && event.by === seat) style.treatiesBroken++;
      }
    }
  }
}
