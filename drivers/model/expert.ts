import { unlessOvertaken } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { TeamMessage } from '../../seat/team.ts';
import { rulesText } from '../../seat/text/index.ts';
import { BudgetSpent } from './ask.ts';
import { clipped } from './clipped.ts';
import { expertClock } from './clock.ts';
import { converse } from './conversation.ts';
import { messageLine } from './expert-channel.ts';
import type { ModelPlayer } from './model-player.ts';

const MESSAGES_KEPT = 24;

const transcribed = (heading: string, messages: TeamMessage[]): string =>
  messages.length > 0 ? `## ${heading}\n${messages.map(messageLine).join('\n')}` : '';

/** The model's reply, or else word that there is none, so that a waiting defuser loses no time. */
async function advice(player: ModelPlayer, earlier: TeamMessage[], questions: TeamMessage[]): Promise<string> {
  const { client } = player;
  let reply: string | undefined;
  try {
    await converse(player, {
      clock: expertClock(client),
      places: undefined,
      get finished() {
        return reply !== undefined;
      },
      open: async () => ({ memory: transcribed('Earlier', earlier), present: transcribed('Now', questions) }),
      perform: async (call) => {
        if (call.tool === 'rules') return rulesText(await client.rules(call.input));
        if (call.tool === 'send_message') reply = call.input.text;
        return 'Sent.';
      },
    });
  } catch (error) {
    if (!(error instanceof BudgetSpent)) throw error;
    return '(Your expert has used up its budget. Play on alone.)';
  }
  return clipped(reply ?? '(Your expert gave no usable answer.)', LIMITS.teamMessageLength);
}

export async function playAsExpert(player: ModelPlayer): Promise<void> {
  const { client, reporter, capabilities } = player;
  let history: TeamMessage[] = [];
  let after = 0;
  /** The last message that needs no reply. After a restart it is the expert's own last. */
  let settled: number | undefined;

  for (;;) {
    const { turn, done, yourMove, messages } = await client.readMessages({ after, wait: LIMITS.waitSeconds });
    if (done) return;
    after = messages.at(-1)?.id ?? after;
    settled ??= messages.findLast(({ role }) => role === 'expert')?.id ?? 0;
    const answered = settled;
    const isOpen = ({ id, role }: TeamMessage): boolean => role === 'defuser' && id > answered;
    history = [...history, ...messages]
      .filter((message) => message.turn >= turn - Math.max(capabilities.observationRetention, isOpen(message) ? 1 : 0))
      .slice(-MESSAGES_KEPT);
    const questions = history.filter(isOpen);
    if (!yourMove || questions.length === 0) continue;

    reporter.turn = turn;
    const earlier = history.filter((message) => !isOpen(message));
    const reply = await advice(player, earlier, questions);
    // First, since the defuser may end the match as soon as it has the reply.
    await reporter.report();
    await client.sendMessage(reply).catch(unlessOvertaken);
    settled = after;
  }
}
