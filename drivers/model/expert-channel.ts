import type { SeatClient } from '../../seat/client.ts';
import { LIMITS } from '../../seat/limits.ts';
import type { TeamMessage } from '../../seat/team.ts';
import { quote } from '../../seat/text/index.ts';
import { clipped } from './clipped.ts';
import type { TurnClock } from './clock.ts';

const MESSAGES_SHOWN = 8;

export const messageLine = ({ turn, role, text }: TeamMessage): string => `turn${turn} ${role}: ${quote(text)}`;

/** A defuser's side of the talk with its expert. */
export class ExpertChannel {
  private readonly client: SeatClient;
  private after = 0;
  /** An expert that let a question go unanswered is not waited for again until it speaks. */
  private expertIsSilent = false;

  constructor(client: SeatClient) {
    this.client = client;
  }

  /** What the expert has written since the last look; empty if nothing. */
  async news(wait = 0): Promise<string> {
    const { messages } = await this.client.readMessages({ after: this.after, wait });
    this.after = messages.at(-1)?.id ?? this.after;
    const advice = messages.filter(({ role }) => role === 'expert');
    if (advice.length > 0) this.expertIsSilent = false;
    return advice.slice(-MESSAGES_SHOWN).map(messageLine).join('\n');
  }

  async tell(text: string): Promise<void> {
    await this.client.sendMessage(clipped(text, LIMITS.teamMessageLength));
  }

  /** Waits for the expert's reply until the seat's clock has counted `seconds`. */
  async reply(clock: TurnClock, seconds: number): Promise<string> {
    for (let left = this.expertIsSilent ? 0 : seconds; left > 0;) {
      const advice = await this.news(Math.min(left, LIMITS.waitSeconds));
      if (advice) return advice;
      await clock.checkSeat();
      // The count is in whole seconds, so the last fraction of one could overshoot.
      left = Math.floor(seconds - (await clock.countedSeconds()));
    }
    this.expertIsSilent = true;
    return 'Your expert has not replied. Play on; a late reply will be shown to you.';
  }
}
