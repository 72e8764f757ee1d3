import { playWithPolicy } from '../../drivers/drive.ts';
import { SeatClient } from '../../drivers/seat-client.ts';

/** Plays seats of a `startMatch` with the scripted baseline, in this process, until they are over or `signal` aborts. */
export async function playScripted(match, seats, signal = undefined) {
  const play = (seat) =>
    playWithPolicy(new SeatClient({ url: match.url, token: match.tokens[seat], signal }), 'scripted');
  await Promise.all(seats.map(play)).catch((error) => {
    if (!signal?.aborted) throw error;
  });
}
