import { playWithPolicy } from '../../drivers/drive.ts';
import { playWithModel } from '../../drivers/model/index.ts';
import { Transcript } from '../../match/transcript/reader.ts';
import { SeatClient } from '../../seat/client.ts';
import { SEATS } from '../../seat/seats.ts';
import { startMatch } from '../support/barrier.ts';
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

export const transcriptOf = async (directory, seat, role = 'defuser') => [
  ...((await Transcript.open(directory, seat, role))?.entries({ wholeRequests: true }) ?? []),
];

export const ofKind = (transcript, kind) => transcript.filter((entry) => entry.kind === kind);

/** Gives the requests that the role's provider received. */
async function playRole(match, token, { policy, capabilities, model, reply }) {
  const client = new SeatClient({ url: match.url, token });
  if (policy) return playWithPolicy(client, policy);
  const providers = await startProviders({ reply: (request) => reply(request, client, match) });
  try {
    await playWithModel(client, modelProfile(capabilities, model), providers.env);
    return providers.requests;
  } finally {
    await providers.close();
  }
}

/**
 * Plays one real match. Each named seat is `{capabilities, model, reply, protocols, expert}` and has a provider of its
 * own; the others are idle. Gives what each seat sent, was left with and had recorded.
 */
export async function playOut(seats, order) {
  const names = Object.keys(seats);
  const plans = SEATS.map((seat) => seats[names[seat]] ?? { policy: 'idle' });
  await using match = await startMatch({
    seats: plans.map(({ protocols }, seat) => ({ challenger: names[seat] ?? 'idle', protocols })),
    ...order,
  });
  const played = await Promise.all(
    plans.map(async (plan, seat) => {
      const expertToken = await match.tokenFor({ seat, role: 'expert' });
      return Promise.all([
        playRole(match, match.tokens[seat], plan),
        plan.expert && playRole(match, expertToken, plan.expert),
      ]);
    }),
  );
  const { rank } = await match.untilDone();
  const outcomes = names.map(async (name, seat) => {
    const [requests, expertRequests] = played[seat];
    const row = rank.find((each) => each.seat === seat);
    const notes = (await match.directory.lastObservation(seat))?.notes.map(({ text }) => text);
    const transcript = await transcriptOf(match.directory, seat);
    return [name, { requests, expertRequests, row, usage: row.reported?.defuser, notes, transcript }];
  });
  return Object.fromEntries(await Promise.all(outcomes));
}
