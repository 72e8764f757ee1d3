import { counted } from '../../../lib/counted.ts';
import { placingsAt } from '../race.ts';
import { type Draft, type Story, weigh } from './story.ts';

const SWING = { points: 5, share: 0.12 };

export function swings({ history, cast }: Story): Draft[] {
  return history.flatMap(({ turn: shownOn, seats }, index) =>
    seats.flatMap(({ seat, score, alive }): Draft[] => {
      const before = history[index - 1]?.seats[seat]?.score ?? score;
      const change = Math.abs(score - before);
      if (!alive || change < Math.max(SWING.points, before * SWING.share)) return [];
      const turn = shownOn - 1;
      const text = `${cast.name(seat, turn)} ${score > before ? 'gained' : 'dropped'} ${change} points, to ${score}`;
      return [{ turn, shownOn, kind: 'score_swing', seat, text, weight: weigh(28, change, 55) }];
    }),
  );
}

/** A tie leaves the lead where it was. A lead weighs by how long it was held, and most if it was never lost. */
export function leadChanges(story: Story): Draft[] {
  const { history, cast } = story;
  const leads: { seat: number; shownOn: number }[] = [];
  for (const entry of history.slice(1)) {
    const [first, second] = placingsAt(story, entry);
    const alone = first?.rank === 1 && second?.rank !== 1;
    if (alone && first.seat !== leads.at(-1)?.seat) leads.push({ seat: first.seat, shownOn: entry.turn });
  }
  return leads.map(({ seat, shownOn }, index) => {
    const turn = shownOn - 1;
    const [victim, next] = [leads[index - 1]?.seat, leads[index + 1]];
    const text = `${cast.name(seat, turn)} took the lead${victim === undefined ? '' : ` from ${cast.name(victim, turn)}`}`;
    const weight = next ? weigh(30, (100 * (next.shownOn - shownOn)) / history.length, 70) : 90;
    return { turn, shownOn, kind: 'lead_change', seat, victim, text, weight };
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
    return { turn, shownOn, kind: 'victory', seat, text, weight: 100 };
  });
}
