import type { Moment } from '../format.ts';
import { captures, foundings, vanishings } from './cities.ts';
import { leadChanges, swings, victories } from './scores.ts';
import type { Draft, Story } from './story.ts';
import { attacks, eliminations, losses, wars } from './warfare.ts';

function speeches({ records, cast }: Story): Draft[] {
  return records.flatMap(({ turn: shownOn, chat }) =>
    chat.map(({ turn, from, to, text }): Draft => {
      const audience = to === null ? 'everyone' : cast.name(to, turn);
      const said = `${cast.name(from, turn)} to ${audience}: “${text}”`;
      return { turn, shownOn, kind: 'say', seat: from, text: said, weight: to === null ? 15 : 12 };
    }),
  );
}

/** In the order in which one turn's moments are told. */
const TELLERS = [
  speeches,
  foundings,
  wars,
  attacks,
  losses,
  captures,
  vanishings,
  eliminations,
  swings,
  leadChanges,
  victories,
];

export function momentsOf(story: Story): Moment[] {
  return TELLERS.flatMap((tell) => tell(story))
    .map(({ turn, kind, seat, ...rest }) => ({
      turn,
      kind,
      seat,
      challenger: story.cast.challenger(seat, turn),
      ...rest,
    }))
    .sort((a, b) => a.turn - b.turn);
}

/** The loser's side of a capture, which the capturer's moment tells already. */
export const isEcho = ({ kind, by }: Moment): boolean => kind === 'city_lost' && by !== undefined;
