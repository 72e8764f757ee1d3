import type { Moment } from '../format.ts';
import { captures, foundings, vanishings } from './cities.ts';
import { handOffs, leadChanges, swings, victories } from './scores.ts';
import type { Draft, Story } from './story.ts';
import { attacks, eliminations, losses, wars } from './warfare.ts';

export function speeches({ records, cast }: Story): Draft[] {
  return records.flatMap(({ turn: shownOn, chat }) =>
    chat.map(({ turn, from, to, text }): Draft => {
      const audience = to === null ? 'everyone' : cast.name(to, turn);
      const said = `${cast.name(from, turn)} to ${audience}: “${text}”`;
      return {
        turn,
        shownOn,
        kind: 'say',
        seat: from,
        challenger: cast.challenger(from, turn),
        text: said,
        weight: to === null ? 15 : 12,
      };
    }),
  );
}

/** In the order in which one turn's moments are told. */
const TELLERS = [
  speeches,
  handOffs,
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

export function momentsOf(story: Story, tellers: ((story: Story) => Draft[])[] = TELLERS): Moment[] {
  return tellers
    .flatMap((tell) => tell(story))
    .map(({ turn, kind, seat, ...rest }) => ({
      turn,
      kind,
      seat,
      challenger: story.actors.actor(seat, turn),
      ...rest,
    }))
    .sort((a, b) => a.turn - b.turn);
}

/** The loser's side of a capture, which the capturer's moment tells already. */
export const isEcho = ({ kind, by }: Moment): boolean => kind === 'city_lost' && by !== undefined;
