import { readFile } from 'node:fs/promises';
import { MatchDirectory } from '../../core/match/directory.ts';
import { playWithPolicy } from '../../drivers/drive.ts';
import { playWithModel } from '../../drivers/model/index.ts';
import { SeatClient } from '../../drivers/seat-client.ts';
import { END_TURN, saying, startProviders } from '../support/providers/index.ts';
import { modelProfile } from './profiles.ts';

process.env.MEERKAT_LOG_LEVEL = 'error';

export const note = (text) => ({ type: 'note', text });
export const ending = (request, ...actions) => saying(request, { actions: [...actions, END_TURN] });

/** Answers the first calls as given, and ends every turn after them. */
export function script(...replies) {
  return (...call) => {
    const reply = replies.shift() ?? ending;
    return typeof reply === 'function' ? reply(...call) : reply;
  };
}

export async function transcriptOf(server, id, seat, role = 'defuser') {
  const text = await readFile(MatchDirectory.of(server.dataDirectory, id).transcriptPath(seat, role), 'utf8');
  return text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}

/** Gives the requests that the role's provider received. */
async function playRole(url, token, { policy, capabilities, model, reply }) {
  const client = new SeatClient({ url, token });
  if (policy) return playWithPolicy(client, policy);
  const providers = await startProviders({ reply: (request) => reply(request, client) });
  try {
    await playWithModel(client, modelProfile(capabilities, model), providers.env);
    return providers.requests;
  } finally {
    await providers.close();
  }
}

/**
 * Plays one real match. Each named seat is `{capabilities, model, reply, protocols, expert}` or `{policy}`, and has a
 * provider of its own; the others are idle. Gives what each seat sent, was left with and had recorded.
 */
export async function playOut(server, seats, order) {
  const names = Object.keys(seats);
  const plans = Array.from({ length: 6 }, (_, seat) => seats[names[seat]] ?? { policy: 'idle' });
  const { match, seats: tokens } = await server.create({
    seed: 11,
    challengers: plans.map((_, seat) => names[seat] ?? 'idle'),
    protocols: plans.map(({ protocols = null }) => protocols),
    ...order,
  });
  const played = await Promise.all(
    plans.map((plan, seat) =>
      Promise.all([
        playRole(server.url, tokens[seat].token, plan),
        plan.expert && playRole(server.url, tokens[seat].expertToken, plan.expert),
      ]),
    ),
  );
  const { rank } = await server.untilDone(match);
  const outcomes = names.map(async (name, seat) => {
    const [requests, expertRequests] = played[seat];
    const row = rank.find((each) => each.seat === seat);
    const last = await MatchDirectory.of(server.dataDirectory, match).lastObservation(seat);
    const notes = last?.notes.map(({ text }) => text);
    const transcript = await transcriptOf(server, match, seat);
    return [name, { requests, expertRequests, row, usage: row.reported?.defuser, notes, transcript }];
  });
  return Object.fromEntries(await Promise.all(outcomes));
}
