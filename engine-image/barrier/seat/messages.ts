import type { Observation } from '../../../seat/observation.ts';
import { quote } from '../../../seat/text/words.ts';
import { nationsAsPlayers } from '../../freeciv/nations.ts';
import { bodiesOf, type Incoming, type Info } from '../../freeciv/wire/incoming.ts';
import { Illegal, type SeatWorld } from './action-context.ts';

type Message = Info<'CHAT_MSG'>;
type Event = Message & { turn: number };

/** Kinds of event about the server, the calendar and hints, rather than the game. */
const CHATTER = new Set([
  7, 13, 16, 45, 46, 47, 48, 49, 51, 52, 53, 90, 94, 95, 96, 97, 98, 99, 100, 101, 102, 105, 106, 107, 126, 127,
]);
/** Growth, production, moods, and rivals' wonders under way. */
const ROUTINE = new Set([0, 2, 5, 6, 8, 9, 10, 17, 65, 79, 82, 88, 89, 109, 113]);
/** A city lost, nuked, handed over or incited; a first contact, a broken treaty, an elimination. */
const GRAVE = new Set([1, 11, 14, 21, 40, 50, 72]);
/** A bad command, an illegal action, a failed action. */
const COMPLAINTS = new Set([93, 117, 124]);
const KEPT = 200;
const AI_SMALL_TALK = /^\*\w+ \(AI\)\*/;

/** What the engine says at length or obscurely. */
const REWORDINGS: [RegExp, string][] = [
  [/(?: \d+)? \[id:(\d+) [^\]]*?(\d+) HP remaining[^\]]*\]/g, ' $1 ($2 hp left)'],
  [/(?: \d+)? \[id:(\d+) [^\]]*\]/g, ' $1'],
  [/ green (?=[A-Z][\w. ]+ \d)/g, ' '],
  [/, ruled by Agent\d/, ''],
  [/^Orders for (.*) aborted because of failed move\./, '$1 found its way blocked and stopped; a new goto goes round.'],
];

const isNews = ({ event, message }: Message): boolean => !CHATTER.has(event) && !AI_SMALL_TALK.test(message);

function plainText({ names }: SeatWorld, { message }: Message): string {
  // Links carry the names of cities and units, which must not be read as nations.
  const links = /\[l [^\]]*?name="([^"]*)" \/\]|\[l [^\]]*?x=(\d+) y=(\d+) \/\]|\[\/?[biuscl](?: [^\]]*)?\]|([^[]+)/g;
  const withUnitIds = message.replace(/\[l tgt="unit" id=(\d+) name="([^"]*)" \/\]/g, '$2 $1');
  const text = withUnitIds.replace(
    links,
    (_all, name?: string, x?: string, y?: string, words?: string) =>
      name ?? (x ? `(${x},${y})` : nationsAsPlayers(words ?? '')),
  );
  const oneLine = text.replace(/\s+/g, ' ').trim();
  return names.spell(REWORDINGS.reduce((so, [said, better]) => so.replace(said, better), oneLine));
}

const newsIn = (packets: readonly Incoming[]): Message[] => bodiesOf(packets, 'CHAT_MSG').filter(isNews);

/** What the engine said in answer to a request; undefined if nothing. */
export function engineWords(seatWorld: SeatWorld, packets: readonly Incoming[]): string | undefined {
  return (
    newsIn(packets)
      .map((message) => plainText(seatWorld, message))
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

/** A seat's events: the engine's messages that were not answers to its own requests. */
export class Inbox {
  private readonly seatWorld: SeatWorld;
  private messages: Event[] = [];
  private atTurnStart = new Set<Event>();

  constructor(seatWorld: SeatWorld) {
    this.seatWorld = seatWorld;
    seatWorld.world.watchers.push(({ name, body }, solicited) => {
      if (name === 'BEGIN_TURN') this.atTurnStart = new Set(this.messages);
      if (name !== 'CHAT_MSG' || solicited || !isNews(body)) return;
      if (this.messages.push({ ...body, turn: seatWorld.world.turn }) > KEPT) this.messages.shift();
    });
  }

  events(): Observation['events'] {
    const { tiles } = this.seatWorld.world;
    return this.messages.map((message) => ({
      turn: message.turn,
      text: plainText(this.seatWorld, message),
      importance: GRAVE.has(message.event) ? 'high' : ROUTINE.has(message.event) ? 'low' : undefined,
      ...(message.tile >= 0 && tiles.isKnown(message.tile) && tiles.point(message.tile)),
    }));
  }

  /** What rivals did while the turn was open may have come after the seat's last look, so it stays for one more. */
  clear(): void {
    this.messages = this.messages.filter((message) => !this.atTurnStart.has(message));
  }
}
