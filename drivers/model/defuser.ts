import { LIMITS } from '../../core/limits.ts';
import { unlessOvertaken } from '../seat-client.ts';
import { BudgetSpent } from './ask.ts';
import { converse } from './conversation.ts';
import type { Player } from './player.ts';
import { TeamLine } from './team-line.ts';
import { Turn } from './turn.ts';

/** The action with which the driver closes a turn that the model left open, and why. */
async function play(player: Player, turn: Turn): Promise<{ type: string; why: string } | undefined> {
  try {
    await converse(player, turn);
    return turn.finished ? undefined : { type: 'end_turn', why: 'the model did not end its turn' };
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    player.log.warn(`forfeiting: ${error.message}`);
    return { type: 'forfeit', why: error.message };
  }
}

export async function playAsDefuser(player: Player): Promise<void> {
  const { client, ledger, capabilities, seating } = player;
  const team = seating.team ? new TeamLine(client) : undefined;
  const earlierTurns: string[] = [];

  // A driver that takes over in the middle of a turn would mistake what is left of the deadline for all of it.
  if ((await client.observe()).turnOpen) await client.move({ actions: [] });

  for (;;) {
    const observation = await client.observe({ wait: LIMITS.waitSeconds });
    if (observation.done || !observation.alive) return;
    if (!observation.turnOpen) continue;

    ledger.turn = observation.turn;
    const turn = new Turn(player, observation, team, earlierTurns);
    const closing = await play(player, turn);
    if (closing) {
      ledger.write({ kind: 'event', text: `The driver sent ${closing.type}: ${closing.why}.` });
      await ledger.report();
      await client.move({ turn: observation.turn, actions: [{ type: closing.type }] }).catch(unlessOvertaken);
    }
    earlierTurns.push(turn.recollection());
    if (earlierTurns.length > capabilities.observationRetention) earlierTurns.shift();
  }
}
