// The fields that each released format has. A stored value is verified against them for ever, whatever later versions
// add. Add a format; never edit a released one.
import { isJsonObject } from '../../lib/json.ts';

/** By the path of an object, such as `recap.seats`, the names of its fields. An object that is not listed has no others. */
export type Fields = Record<string, string>;

const COUNTERS = 'actions illegal stalls delegatedUnitTurns unitTurns magic lottery';
const ROW = `rank seat player challenger score cities units gold alive elimTurn ${COUNTERS} delegatedPct dnf dnfCause dnfTurn reported`;
const SEAT_STATE = 'seat score cities units gold known alive';
const EMPIRE = 'scoreParts citizens techs government rates idleUnits';
const CHAT = 'turn from to text';
const PROTOCOL = 'communicationStyle playingAlone includeManual feedbackAfterAction allowMagic allowLottery';

const FORMAT_1: Fields = {
  scoreboard:
    'match scenario phase turn turns done error ending paused outage recoveries seatsPending waiting rank resumedFrom resumedTurn',
  'scoreboard.rank': ROW,

  record: 'turn year final seats events chat playedBy carried cityNames starts',
  'record.seats': SEAT_STATE,
  'record.events': 'turn kind seat victim by seats from to city size x y destroyed peaceful attacker defender won unit',
  'record.chat': CHAT,
  'record.carried': 'challenger counters notes elimTurn',
  'record.carried.counters': COUNTERS,

  recap:
    'format match createdAt phase done ending error turns turnLimit turnDeadlineSeconds resumedFrom resumedTurn experiment trial meerkat engine scenario seed settings standings seats history moments relations chat media',
  'recap.scenario': 'id name ruleset turns seats mapSize dimensions landPct aiLevel chat aiAssist',
  'recap.standings': ROW,
  'recap.seats': 'seat player challenger colour isolation protocols players start playedBy reportedByDriver',
  'recap.seats.protocols.defuser': PROTOCOL,
  'recap.seats.protocols.expert': PROTOCOL,
  'recap.seats.reportedByDriver.defuser': 'player usage transcript',
  'recap.seats.reportedByDriver.expert': 'player usage transcript',
  'recap.history': 'turn year final seats',
  'recap.history.seats': SEAT_STATE,
  'recap.moments': 'turn shownOn kind seat challenger text weight victim by city x y',
  'recap.relations': 'turn seats from to',
  'recap.chat': CHAT,
  'recap.media': 'world seats',
};

/** A format has the fields of the one before it, and these. */
export function withFields(earlier: Fields, added: Fields): Fields {
  const paths = Object.keys({ ...earlier, ...added });
  return Object.fromEntries(paths.map((path) => [path, `${earlier[path] ?? ''} ${added[path] ?? ''}`.trim()]));
}

/** Match directories and recaps count their formats together. */
export const MATCH_FIELDS: Record<number, Fields> = {
  1: FORMAT_1,
  2: withFields(FORMAT_1, {
    scoreboard: 'parked styles',
    'scoreboard.styles': 'citiesFounded technologies attacks treatiesBroken refusals',
    'record.seats': EMPIRE,
    'record.events': 'how',
    'record.carried': 'standingOrders',
    recap: 'interfaceVersion outageGraceSeconds turnMode forkedSeat',
    'recap.seats.reportedByDriver.defuser': 'transcriptFile',
    'recap.seats.reportedByDriver.expert': 'transcriptFile',
    'recap.history.seats': EMPIRE,
    'recap.relations': 'how by',
  }),
};

/**
 * A value that was worked out again, as JSON and without the fields that came after the stored one's format. A field
 * that is stored stays whatever its age, so nothing stored goes unchecked.
 */
export function inFormat(fields: Fields | undefined, path: string, rebuilt: unknown, stored: unknown): unknown {
  if (Array.isArray(rebuilt)) return rebuilt.map((item, at) => inFormat(fields, path, item, Object(stored)[at]));
  if (!isJsonObject(rebuilt)) return rebuilt;
  const known = fields?.[path]?.split(' ');
  return Object.fromEntries(
    Object.entries(rebuilt)
      .filter(([name, value]) => value !== undefined && (!known || known.includes(name) || name in Object(stored)))
      .map(([name, value]) => [name, inFormat(fields, `${path}.${name}`, value, Object(stored)[name])]),
  );
}
