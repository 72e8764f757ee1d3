import { counted } from '../../../lib/counted.ts';
import { placingsAt } from '../race.ts';
import { dnfText, listed } from '../wording.ts';
import { type Draft, type Story, weigh } from './story.ts';

const SWING = { points: 5, share: 0.12 };

export function swings({ history, actors }: Story): Draft[] {
  return history.flatMap(({ turn: shownOn, seats }, index) =>
    seats.flatMap(({ seat, score, alive }): Draft[] => {
      const before = history[index - 1]?.seats[seat]?.score ?? score;
      const change = Math.abs(score - before);
      if (!alive || change < Math.max(SWING.points, before * SWING.share)) return [];
      const turn = shownOn - 1;
      const text = `${actors.name(seat, turn)} ${score > before ? 'gained' : 'dropped'} ${change} points, to ${score}`;
      return [{ turn, shownOn, kind: 'score_swing', seat, text, weight: weigh(28, change, 55) }];
    }),
  );
}

/** Whether the lead passes to the seats that now rank first, from those that held it. */
export type LeadRule = (first: number[], holders: number[]) => boolean;

/** Drawing level leaves the lead where it was. Two who tie take it together once its holder is behind them both. */
const takesLead: LeadRule = (first, holders) =>
  first.length === 1
    ? String(first) !== String(holders)
    : holders.length > 0 && !holders.some((seat) => first.includes(seat));

/** A lead weighs by how long it was held, and most if it was never lost. */
export function leadChanges(story: Story, passes: LeadRule = takesLead): Draft[] {
  const { history, cast } = story;
  const leads: { seats: number[]; shownOn: number }[] = [];
  for (const entry of history.slice(1)) {
    const first = placingsAt(story, entry).flatMap(({ rank, seat }) => (rank === 1 ? seat : []));
    if (first.length > 0 && passes(first, leads.at(-1)?.seats ?? [])) leads.push({ seats: first, shownOn: entry.turn });
  }
  return leads.map(({ seats, shownOn }, index) => {
    const turn = shownOn - 1;
    const [seat = 0] = seats;
    const losers = leads[index - 1]?.seats.filter((holder) => !seats.includes(holder)) ?? [];
    const named = (some: number[]): string => listed(some.map((one) => cast.name(one, turn)));
    const text = `${named(seats)} took the lead${losers.length > 0 ? ` from ${named(losers)}` : ''}`;
    const next = leads[index + 1];
    const weight = next ? weigh(30, (100 * (next.shownOn - shownOn)) / history.length, 70) : 90;
    return {
      turn,
      shownOn,
      kind: 'lead_change',
      seat,
      challenger: cast.challenger(seat, turn),
      victim: losers[0],
      text,
      weight,
    };
  });
}

export function handOffs({ standings, history, cast }: Story): Draft[] {
  return standings.flatMap(({ seat, challenger, dnfCause, dnfTurn: turn }): Draft[] => {
    if (!dnfCause || turn === undefined) return [];
    const text = `${cast.name(seat, turn)} ${dnfText(dnfCause)}, and the engine's AI took its seat over`;
    return [
      {
        turn,
        shownOn: Math.min(turn + 1, history.at(-1)?.turn ?? turn),
        kind: 'dnf',
        seat,
        challenger,
        text,
        weight: 80,
      },
    ];
  });
}

export function victories({ phase, ending, standings, history, cast }: Story): Draft[] {
  const shownOn = history.at(-1)?.turn;
  if (phase !== 'Finished' || shownOn === undefined) return [];
  const turn = shownOn - 1;
  const winners = standings.filter(({ rank }) => rank === 1);
  return winners.map(({ seat, score, alive }) => {
    const won = winners.length > 1 ? 'shared first place' : 'won';
    const living = ending === 'conquest' ? 'by conquest' : `with ${counted(score, 'point')}`;
    // A casualty ranks first when every survivor is DNF.
    const text = `${cast.name(seat, turn)} ${won} ${alive ? living : 'by lasting longest among the ranked seats'}`;
    return { turn, shownOn, kind: 'victory', seat, challenger: cast.challenger(seat, turn), text, weight: 100 };
  });
}
