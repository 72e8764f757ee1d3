import type { TeamChannel } from '../team.ts';
import { lines, quote } from './words.ts';

export function teamChannelText({ turn, done, yourMove, messages }: TeamChannel): string {
  const state = yourMove ? 'You may write.' : 'Wait for the other role.';
  return lines(
    ...messages.map((message) => `${message.id}. turn${message.turn} ${message.role}: ${quote(message.text)}`),
    done ? 'The seat is over.' : `Turn ${turn}. ${state}`,
  );
}
