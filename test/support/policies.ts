import { playWithPolicy } from '../../drivers/drive.ts';
import { SeatClient } from '../../seat/client.ts';
import { ANCHOR } from '../../seat/seats.ts';

export const clientOf = (match, seat, options = {}) =>
  new SeatClient({ url: match.url, token: match.tokens[seat], ...options });

/** Plays each seat with the policy that its challenger names, in this process, and gives the final scoreboard. */
export async function playOut(match) {
  const { rank } = await match.status();
  const played = rank.filter(({ challenger }) => challenger !== ANCHOR);
  await Promise.all(played.map(({ seat, challenger }) => playWithPolicy(clientOf(match, seat), challenger)));
  return match.untilDone();
}

/** Plays some seats with the scripted baseline, in this process, until they are over or `signal` aborts. */
export async function playScripted(match, seats, signal = undefined) {
  await Promise.all(seats.map((seat) => playWithPolicy(clientOf(match, seat, { signal }), 'scripted'))).catch(
    (error) => {
      if (!signal?.aborted) throw error;
    },
  );
}

export const total = (rows, field) => rows.reduce((sum, row) => sum + row[field], 0);

export const illegalPct = (rows) => (100 * total(rows, 'illegal')) / (total(rows, 'illegal') + total(rows, 'actions'));
