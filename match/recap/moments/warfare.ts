import { counted } from '../../../lib/counted.ts';
import { listed } from '../wording.ts';
import { type Draft, eventsOf, type Seen, type Story, weigh } from './story.ts';

/** One group for each seat and turn, with its last member. */
function bySeatAndTurn<Event extends { seat: number; turn: number }>(events: Event[]): [Event, Event[]][] {
  const groups = Map.groupBy(events, ({ seat, turn }) => `${turn} ${seat}`).values();
  return [...groups].flatMap((group) => group.slice(-1).map((last): [Event, Event[]] => [last, group]));
}

export const names = (story: Story, seats: number[], turn: number): string =>
  listed([...new Set(seats)].map((seat) => story.actors.name(seat, turn)));

export function attacks(story: Story): Draft[] {
  return bySeatAndTurn(eventsOf(story, 'combat')).map(([last, battles]) => {
    const { turn, shownOn, seat, victim, x, y } = last;
    const victims = battles.map((battle) => battle.victim);
    const outcome =
      battles.length === 1
        ? `: ${last.attacker} ${last.won ? 'beat' : 'lost to'} ${last.defender}`
        : ` ${battles.length} times and won ${battles.filter(({ won }) => won).length}`;
    const text = `${story.actors.name(seat, turn)} attacked ${names(story, victims, turn)}${outcome}`;
    return { turn, shownOn, kind: 'attack', seat, victim, text, weight: weigh(22, battles.length * 4, 54), x, y };
  });
}

export function losses(story: Story): Draft[] {
  return bySeatAndTurn(eventsOf(story, 'unit_killed')).map(([{ turn, shownOn, seat, by, unit }, fallen]) => {
    const lost = `${counted(fallen.length, 'unit')}${fallen.length === 1 ? ` (${unit})` : ''}`;
    const killers = fallen.map((one) => one.by);
    const text = `${story.actors.name(seat, turn)} lost ${lost} to ${names(story, killers, turn)}`;
    return { turn, shownOn, kind: 'units_lost', seat, by, text, weight: weigh(12, fallen.length * 6, 58) };
  });
}

type Blow = Seen<'combat' | 'city_captured'>;

/** From a change to war until the next change. */
interface War {
  opening: Seen<'relation'> | undefined;
  blows: Blow[];
}

function warsOf(story: Story): War[] {
  const all: War[] = [];
  const current = new Map<string, War>();
  for (const event of eventsOf(story, 'relation', 'combat', 'city_captured')) {
    const pair = String((event.kind === 'relation' ? event.seats : [event.seat, event.victim]).toSorted());
    const open = (opening?: Seen<'relation'>): War => {
      const war = { opening, blows: [] };
      all.push(war);
      current.set(pair, war);
      return war;
    };
    if (event.kind !== 'relation') {
      if (event.kind === 'combat' || !event.peaceful) (current.get(pair) ?? open()).blows.push(event);
    } else if (event.to === 'war') open(event);
    else current.delete(pair);
  }
  return all;
}

export type WarOpening = (story: Story, opening: Seen<'relation'>) => Pick<Draft, 'seat' | 'victim' | 'text'>;

/** Only a broken treaty has a victim. */
const warOpening: WarOpening = (story, { turn, from, seats, how, by }) => {
  const pair = names(story, seats, turn);
  const victim = seats.find((seat) => seat !== by);
  if (by !== undefined && victim !== undefined) {
    const [betrayer, betrayed] = [by, victim].map((seat) => story.actors.name(seat, turn));
    return { seat: by, victim, text: `${betrayer} broke its ${from} with ${betrayed}, and declared war` };
  }
  const [seat] = seats;
  if (from === 'no_contact') return { seat, text: `${pair} met, with no treaty between them` };
  return { seat, text: how === 'lapsed' ? `The ${from} between ${pair} ran out` : `${pair} went from ${from} to war` };
};

/** First contact is war to the engine, so a war weighs by how much of it was fought. */
export function wars(story: Story, tellOpening: WarOpening = warOpening): Draft[] {
  const { actors } = story;
  return warsOf(story).flatMap(({ opening, blows }) => {
    const drafts: Draft[] = [];
    if (opening) {
      const { turn, shownOn, from } = opening;
      const weight = from === 'no_contact' ? 5 : blows.length > 0 ? 56 : 30;
      drafts.push({ turn, shownOn, kind: 'war', ...tellOpening(story, opening), weight });
    }
    for (const { turn, shownOn, seat, victim, x, y } of blows.slice(0, 1)) {
      const text = `War: ${actors.name(seat, turn)} struck first against ${actors.name(victim, turn)}`;
      const taken = blows.filter(({ kind }) => kind === 'city_captured').length;
      const weight = weigh(50, blows.length + taken * 4, 71);
      drafts.push({ turn, shownOn, kind: 'war', seat, victim, text, weight, x, y });
    }
    return drafts;
  });
}

export function eliminations(story: Story): Draft[] {
  return eventsOf(story, 'eliminated').map(({ turn, shownOn, seat }) => {
    const text = `${story.actors.name(seat, turn)} was eliminated`;
    return { turn, shownOn, kind: 'eliminated', seat, text, weight: 95 };
  });
}
