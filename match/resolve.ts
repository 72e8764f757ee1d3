import { randomInt } from 'node:crypto';
import { basename } from 'node:path';
import { Refusal } from '../lib/refusal.ts';
import { numberSetting } from '../lib/settings.ts';
import { parseOrRefuse } from '../lib/validation.ts';
import { ANCHOR, isAnchor, SEATS } from '../seat/seats.ts';
import { MatchDirectory } from './directory.ts';
import {
  type MatchRequest,
  type MatchSettings,
  type MatchSpec,
  matchSpecSchema,
  type PlayRules,
  playRulesSchema,
  settingsOf,
} from './spec.ts';

/** The rules of a request or a suite that names none. Outside drivers are promised live turns. */
export function defaultRules({ ownDrivers }: Pick<MatchRequest, 'ownDrivers'>): PlayRules {
  return { turnDeadlineSeconds: 1200, turnMode: ownDrivers ? 'sealed' : 'live' };
}

export const DEFAULT_OUTAGE_GRACE_SECONDS = 3600;

/** The same, as this installation has configured them. Throws if it has done so wrongly. */
export function configuredDefaults(request: MatchRequest = {}): Omit<MatchSettings, 'turns'> {
  const rules = defaultRules(request);
  const deadline = numberSetting('TURN_DEADLINE_SECONDS', playRulesSchema.shape.turnDeadlineSeconds);
  return {
    ...rules,
    turnDeadlineSeconds: deadline ?? rules.turnDeadlineSeconds,
    outageGraceSeconds: DEFAULT_OUTAGE_GRACE_SECONDS,
  };
}

function seatsOf({ seats = [] }: MatchRequest, source?: MatchSpec): unknown[] {
  return SEATS.map((seat) => {
    const before = source?.seats[seat];
    const { challenger = before?.challenger ?? ANCHOR, protocols, ...rest } = seats[seat] ?? {};
    return { ...rest, challenger, protocols: protocols ?? (isAnchor(challenger) ? {} : before?.protocols) };
  });
}

function newMatch(request: MatchRequest): object {
  const { scenario, seed = randomInt(1, 2 ** 31), experiment, trial } = request;
  if (!scenario) throw new Refusal(400, 'name a scenario, or a match to resume');
  const settings = { ...configuredDefaults(request), turns: scenario.turns, ...settingsOf(request) };
  return { ...settings, scenario, seed, seats: seatsOf(request), experiment, trial };
}

/** A missing or damaged save is refused here, before anything is started. */
async function resumedMatch(request: MatchRequest, directory: MatchDirectory, wanted?: number): Promise<object> {
  const source = await directory.manifest();
  if (!source) throw new Refusal(404, `no match ${basename(directory.root)} is stored here; check the id`);
  const { id, scenario, seed } = source;
  const saved = await directory.resumableTurns();
  const turn = wanted ?? saved.at(-1);
  if (turn === undefined) throw new Refusal(404, `match ${id} has no save yet, so there is nothing to resume`);
  if (!saved.includes(turn)) {
    const others = saved.length > 0 ? `; its saves run from turn ${saved[0]} to ${saved.at(-1)}` : '';
    throw new Refusal(404, `match ${id} has no save of turn ${turn}${others}`);
  }
  const { turns = scenario.turns } = request;
  // A given limit must be past the resumed turn. The exception lets `play` finish a match stopped on its last turn.
  const mayEndThere = request.turns === undefined || (request.ownDrivers && turns === source.turns);
  if (turns < turn || (turns === turn && !mayEndThere)) {
    throw new Refusal(400, `the turn limit would be ${turns}; set turns to more than the resumed turn, ${turn}`);
  }
  try {
    await directory.past(turn);
    // The new match copies every earlier map too.
    for (let each = 1; each < turn; each++) await directory.views(each);
  } catch (error) {
    throw new Refusal(422, `${(error as Error).message}, and cannot be rebuilt; resume from another turn`);
  }
  const settings = { ...settingsOf(source), ...settingsOf(request), turns };
  return {
    ...settings,
    scenario,
    seed,
    seats: seatsOf(request, source),
    resumedFrom: id,
    resumedTurn: turn,
    forkedSeat: request.forkedSeat,
  };
}

/** Settles all that a request leaves open, whichever interface it came through. Throws a Refusal if it cannot work. */
export async function resolve(request: MatchRequest, dataDirectory: string): Promise<MatchSpec> {
  const { resume } = request;
  const whole = resume
    ? await resumedMatch(request, MatchDirectory.of(dataDirectory, resume.match), resume.turn)
    : newMatch(request);
  return parseOrRefuse(matchSpecSchema, whole, 'the match');
}
