import type { PolicyName } from '../match/profile/policies.ts';
import { type SeatClient, SeatOver, unlessOvertaken } from '../seat/client.ts';
import { LIMITS } from '../seat/limits.ts';
import type { PlayerRecord } from '../seat/report.ts';
import { POLICIES } from './policies/index.ts';
import type { Policy } from './policies/policy.ts';

const wait = LIMITS.waitSeconds;
const NO_ADVICE = 'I am a built-in policy and have no advice. Play on without me.';

/** Plays the client's role with a built-in policy until its seat is over. */
export async function playWithPolicy(client: SeatClient, name: PolicyName, player?: PlayerRecord): Promise<void> {
  try {
    const { role } = await client.role();
    if (player) await client.report({ player });
    await (role === 'expert' ? declineToAdvise(client) : playTurns(client, POLICIES[name]));
  } catch (error) {
    if (!(error instanceof SeatOver)) throw error;
  }
}

async function playTurns(client: SeatClient, policy: Policy): Promise<void> {
  let played = { turn: 0, round: 0 };
  for (;;) {
    const observation = await client.observe({ wait });
    const { turn, turnOpen, done, alive } = observation;
    if (done || !alive) return;
    if (!turnOpen) continue;
    played = { turn, round: turn === played.turn ? played.round + 1 : 0 };
    const actions = policy(observation, played.round);
    while (actions.length > 0) {
      await client.move({ turn, actions: actions.splice(0, LIMITS.actionsPerMove) }).catch(unlessOvertaken);
    }
  }
}

/** Answers each question at once, so that a defuser who waits for the answer loses no time. */
async function declineToAdvise(client: SeatClient): Promise<void> {
  let after = 0;
  for (;;) {
    const { done, yourMove, messages } = await client.readMessages({ after, wait });
    if (done) return;
    const last = messages.at(-1);
    after = last?.id ?? after;
    if (yourMove && last?.role === 'defuser') await client.sendMessage(NO_ADVICE).catch(unlessOvertaken);
  }
}
