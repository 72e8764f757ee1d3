import { quote } from '../../../seat/text/words.ts';
import { nationsAsPlayers } from '../../freeciv/nations.ts';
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
  [/ survived the pathetic attack from /, ' killed an attacking '],
  [/ (is|has) finished building /, ' finished '],
  [/, ruled by Agent\d/, ''],
  [/\([BOWw]\)/g, ''],
  [/^(Agent\d) have /, '$1 has '],
  [/^Agent\d now governs Agent\d as an? /, 'Your government is now '],
  // What the engine turns to next gives way to the seat's research queue.
  [/^(Learned [^.]+\.) (Our scientists focus|Scientists do not know).*/, '$1'],
  [/^Orders for (.*) aborted because of failed move\./, '$1 found its way blocked and stopped.'],
];

export const isNews = (message: Message): boolean =>
  !CHATTER.has(message.event) && !AI_SMALL_TALK.test(plainText(message));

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
