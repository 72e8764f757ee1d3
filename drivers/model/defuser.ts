import { unlessOvertaken } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import { BudgetSpent } from './ask.ts';
import { converse } from './conversation.ts';
import { ExpertChannel } from './expert-channel.ts';
import { Memory } from './memory.ts';
import type { ModelPlayer } from './model-player.ts';
import { Turn } from './turn.ts';

/** The action with which the driver closes a turn that the model left open, and why. */
async function play(
  player: ModelPlayer,
  turn: Turn,
  memory: Memory,
): Promise<{ type: string; why: string } | undefined> {
  try {
    const conversation = await converse(player, turn, memory.carried(player.reporter.usage));
    memory.add(turn.past(), conversation);
    if (turn.finished) return undefined;
    if (turn.isLost) player.reporter.countLostTurn();
    return { type: 'end_turn', why: turn.isLost ? 'the turn was lost to failures' : 'the model did not end its turn' };
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    player.log.warn(`forfeiting: ${error.message}`);
    return { type: 'forfeit', why: error.message };
  }
}

export async function playAsDefuser(player: ModelPlayer): Promise<void> {
  const { client, reporter, capabilities, seating } = player;
  const team = seating.team ? new ExpertChannel(client) : undefined;
  const memory = new Memory(capabilities);

  // A driver that takes over in the middle of a turn would mistake what is left of the deadline for all of it.
  if ((await client.observe()).turnOpen) await client.move({ actions: [] });

  for (;;) {
    const observation = await client.observe({ wait: LIMITS.waitSeconds });
    if (observation.done || !observation.alive) return;
    if (!observation.turnOpen) continue;

    reporter.turn = observation.turn;
    const turn = new Turn(player, observation, team, memory);
    const closing = await play(player, turn, memory);
    if (closing) {
      reporter.write({ kind: 'event', text: `The driver sent ${closing.type}: ${closing.why}.` });
      await reporter.report();
      await client.move({ turn: observation.turn, actions: [{ type: closing.type }] }).catch(unlessOvertaken);
    }
  }
}
