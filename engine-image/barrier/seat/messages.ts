import type { Observation } from '../../../seat/observation.ts';
import { playerName } from '../../../seat/seats.ts';
import { quote } from '../../../seat/text/words.ts';
import { Weight } from '../../../seat/weights.ts';
import { nationsAsPlayers } from '../../freeciv/nations.ts';
import { currentItem } from '../../freeciv/rules/production.ts';
import { bodiesOf, type Incoming, type Info } from '../../freeciv/wire/incoming.ts';
import { Illegal, type SeatWorld } from './action-context.ts';

export type Message = Info<'CHAT_MSG'>;

/** Kinds of event about the server, the calendar and hints, rather than the game. */
const CHATTER = new Set([
  7, 13, 16, 45, 46, 47, 48, 49, 51, 52, 53, 94, 95, 96, 97, 98, 99, 100, 101, 102, 105, 106, 107, 126, 127,
]);
/** A bad command, an illegal action, a failed action. */
const COMPLAINTS = new Set([93, 117, 124]);
const AI_SMALL_TALK = /^\*\w+ \(AI\)\*/;

/** What the engine says at length or obscurely. */
const REWORDINGS: [RegExp, string][] = [
  [/(?: \d+)? \[id:(\d+) [^\]]*?(\d+) HP remaining[^\]]*\]/g, ' $1 ($2 hp left)'],
  [/(?: \d+)? \[id:(\d+) [^\]]*\]/g, ' $1'],
  [/ green (?=[A-Z][\w. ]+ \d)/g, ' '],
  [/, ruled by Agent\d/, ''],
  [/^Orders for (.*) aborted because of failed move\./, '$1 found its way blocked and stopped.'],
];

export const isNews = ({ event, message }: Message): boolean => !CHATTER.has(event) && !AI_SMALL_TALK.test(message);

/** Without markup. Cities keep the engine's names for them. */
export function plainText({ message }: Message): string {
  // Links carry the names of cities and units, which must not be read as nations.
  const links = /\[l [^\]]*?name="([^"]*)" \/\]|\[l [^\]]*?x=(\d+) y=(\d+) \/\]|\[\/?[biuscl](?: [^\]]*)?\]|([^[]+)/g;
  const withUnitIds = message.replace(/\[l tgt="unit" id=(\d+) name="([^"]*)" \/\]/g, '$2 $1');
  const text = withUnitIds.replace(
    links,
    (_all, name?: string, x?: string, y?: string, words?: string) =>
      name ?? (x ? `(${x},${y})` : nationsAsPlayers(words ?? '')),
  );
  const oneLine = text.replace(/\s+/g, ' ').trim();
  return REWORDINGS.reduce((so, [said, better]) => so.replace(said, better), oneLine);
}

const newsIn = (packets: readonly Incoming[]): Message[] => bodiesOf(packets, 'CHAT_MSG').filter(isNews);

/** What the engine said in answer to a request; undefined if nothing. */
export function engineWords(seatWorld: SeatWorld, packets: readonly Incoming[]): string | undefined {
  return (
    newsIn(packets)
      .map((message) => seatWorld.names.spell(plainText(message)))
      .join(' ') || undefined
  );
}

export const hasComplaint = (packets: readonly Incoming[]): boolean =>
  newsIn(packets).some(({ event }) => COMPLAINTS.has(event));

/** The engine drops many requests in silence, so only the state that follows shows whether one was taken. */
export function expectEffect(seatWorld: SeatWorld, packets: readonly Incoming[], happened: boolean): void {
  if (happened) return;
  const reason = engineWords(seatWorld, packets);
  throw new Illegal(
    reason
      ? `the engine refused: ${quote(reason)}`
      : 'the engine did not take the order and gave no reason; observe, then try another',
    'engine_refused',
  );
}

/** By the engine's numbers for kinds of event. Any other is news. */
const WEIGHTS = new Map(
  (
    [
      // A city lost, nuked, handed over or incited; a fallen government, a first contact, an elimination, a broken treaty.
      [Weight.grave, [1, 11, 14, 40, 20, 21, 50, 72]],
      // An item that cannot be built, famine, an enemy agent's work, a nuke, a forced sale, a unit lost, a disaster.
      [Weight.loss, [0, 4, 37, 41, 42, 43, 55, 66, 76, 80, 103, 110, 112]],
      // A building or a unit finished.
      [Weight.product, [65, 79]],
      // Moods, growth, promotions, and rivals' wonders and research.
      [Weight.routine, [2, 3, 6, 10, 82, 88, 89, 90, 111, 113]],
      // Famine feared, a size limit, the build queue, low funds, the citizen that Settlers cost.
      [Weight.echo, [5, 8, 9, 17, 23, 109]],
    ] as const
  ).flatMap(([weight, kinds]) => kinds.map((kind): [number, number] => [kind, weight])),
);
const [BRIBED, WONDER_NEXT_TURN] = [37, 90];
const AWAITS_GROWTH = /can't build \w+ yet\. \(city size/;
/** A blocked goto finds a new way by itself. */
const BLOCKED = /^Orders for .* aborted because of failed move/;
const KEPT = 200;

interface Entry {
  turn: number;
  tile: number;
  weight: number;
  /** With the engine's names for cities. */
  text: string;
  /** The text is the name of a unit that the seat has lost, such as "Warriors 120". */
  isLostUnit?: boolean;
}

/** A seat's events: what happened to it that was not the answer to one of its own requests. */
export class Inbox {
  private readonly seatWorld: SeatWorld;
  private entries: Entry[] = [];
  private atTurnStart = new Set<Entry>();

  constructor(seatWorld: SeatWorld) {
    this.seatWorld = seatWorld;
    seatWorld.world.watchers.push((packet, solicited) => {
      if (packet.name === 'BEGIN_TURN') this.atTurnStart = new Set(this.entries);
      const entry = this.entryFor(packet, solicited);
      if (!entry || this.entries.push({ ...entry, turn: seatWorld.world.turn }) <= KEPT) return;
      const lightest = Math.min(...this.entries.map(({ weight }) => weight));
      this.entries.splice(
        this.entries.findIndex(({ weight }) => weight === lightest),
        1,
      );
    });
  }

  events(): Observation['events'] {
    const { world, names } = this.seatWorld;
    const told = this.entries.filter(({ isLostUnit }) => !isLostUnit);
    // The engine names only one or two of a stack that dies, and none of those that fall with a city.
    const untold = this.entries.filter(
      ({ isLostUnit, text }) =>
        isLostUnit && !told.some((other) => other.weight >= Weight.loss && new RegExp(`${text}\\b`).test(other.text)),
    );
    const together = Map.groupBy(untold, ({ turn, tile }) => `${turn} ${tile}`);
    return this.entries.flatMap((entry) => {
      const { turn, tile, weight, isLostUnit } = entry;
      const lost = together.get(`${turn} ${tile}`);
      if (isLostUnit && lost?.[0] !== entry) return [];
      return {
        turn,
        text: isLostUnit ? `You lost ${lost?.map(({ text }) => text).join(', ')}.` : names.spell(entry.text),
        weight,
        importance: weight === Weight.grave ? 'high' : weight < Weight.news ? 'low' : undefined,
        ...(tile >= 0 && world.tiles.isKnown(tile) && world.tiles.point(tile)),
      };
    });
  }

  /** What rivals did while the turn was open may have come after the seat's last look, so it stays for one more. */
  clear(): void {
    this.entries = this.entries.filter((entry) => !this.atTurnStart.has(entry));
  }

  private entryFor({ name, body }: Incoming, solicited: boolean): Omit<Entry, 'turn'> | undefined {
    const { world } = this.seatWorld;
    if (name === 'DIPLOMACY_ACCEPT_TREATY' && !body.weAccepted && world.meetings.with(body.counterpart)?.weAccepted) {
      const text = `Your offer to ${playerName(body.counterpart)} lapsed, since one of you ended a pact.`;
      return { tile: -1, weight: Weight.news, text };
    }
    if (solicited) return undefined;
    if (name === 'CHAT_MSG') return isNews(body) && !BLOCKED.test(body.message) ? this.fromEngine(body) : undefined;
    const unit = name === 'UNIT_REMOVE' && world.ownUnit(body.id);
    // While the engine's AI has the seat, a unit may also go by being used.
    if (!unit || world.isAi()) return undefined;
    return {
      tile: unit.tile,
      weight: Weight.loss,
      text: `${world.rules.typeOf(unit).name} ${unit.id}`,
      isLostUnit: true,
    };
  }

  private fromEngine(message: Message): Omit<Entry, 'turn'> {
    const { world } = this.seatWorld;
    const { event, tile } = message;
    const text = plainText(message);
    if (event === BRIBED) {
      // The engine gives the id that the unit has in its new owner's hands.
      const lost = this.entries.findLast((entry) => entry.isLostUnit && entry.tile === tile);
      return { tile, weight: Weight.loss, text: lost ? text.replace(/^Your .* was/, `Your ${lost.text} was`) : text };
    }
    const losesRace =
      event === WONDER_NEXT_TURN &&
      world.citiesOf().some((city) => city.tile !== tile && text.includes(currentItem(world, city).name));
    const weight = AWAITS_GROWTH.test(text) ? Weight.echo : losesRace ? Weight.loss : WEIGHTS.get(event);
    return { tile, text, weight: weight ?? Weight.news };
  }
}
