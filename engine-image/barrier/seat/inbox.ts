import type { Observation } from '../../../seat/observation.ts';
import { playerName } from '../../../seat/seats.ts';
import { Weight } from '../../../seat/weights.ts';
import { currentItem } from '../../freeciv/rules/production.ts';
import type { Incoming } from '../../freeciv/wire/incoming.ts';
import type { SeatWorld } from './action-context.ts';
import { isNews, type Message, plainText } from './messages.ts';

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
      // Famine feared, a size limit, the build queue and the advisor's choice, low funds, the citizen that Settlers cost.
      [Weight.echo, [5, 8, 9, 17, 23, 67, 109]],
    ] as const
  ).flatMap(([weight, kinds]) => kinds.map((kind): [number, number] => [kind, weight])),
);
const [BRIBED, WONDER_NEXT_TURN] = [37, 90];
const AWAITS_GROWTH = /can't build \w+ yet\. \(city size/;
/** A blocked goto finds a new way by itself. */
const BLOCKED = /found its way blocked and stopped/;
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
    if (name === 'CHAT_MSG') return isNews(body) && !BLOCKED.test(plainText(body)) ? this.fromEngine(body) : undefined;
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
