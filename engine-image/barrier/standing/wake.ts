import type { Observation } from '../../../seat/observation.ts';
import type { WakeReason } from '../../../seat/standing-orders.ts';
import { quote } from '../../../seat/text/words.ts';
import { knownGovernments } from '../../freeciv/rules/empire.ts';
import { wonderOwner } from '../../freeciv/rules/requirements.ts';
import type { Unit } from '../../freeciv/world.ts';
import { orNone, type SeatWorld } from '../seat/action-context.ts';
import type { SeatAccount, Sleep } from '../seat-account.ts';
import { type Lookout, threatsIn } from './lookout.ts';

/** The kinds of `attention` that wake a seat for as long as they last. */
const WAKING = ['idle_units', 'no_research', 'treaty_offer', 'disorder', 'deficit', 'upkeep', 'starvation', 'trespass'];

export interface Sleeper {
  seatWorld: SeatWorld;
  /** What the seat would see if it woke. */
  seen: Pick<Observation, 'turn' | 'attention' | 'chat' | 'outcomes'>;
  lookout: Lookout;
  /** The cities that no standing order has given anything to build. */
  unqueued: number[];
  team: SeatAccount['team'];
}

/** Why a seat must wake as this turn opens. It is handed what that seat knows, and nothing else. */
export function reasonsToWake({ seatWorld, seen, lookout, unqueued, team }: Sleeper, sleep: Sleep): WakeReason[] {
  const { world, names } = seatWorld;
  const { before } = lookout;
  const unitText = (unit: Unit): string =>
    `${world.rules.typeOf(unit).name} ${unit.id} ${world.tiles.label(unit.tile)}`;
  const outcomes = seen.turn === sleep.since + 1 ? (seen.outcomes ?? []) : [];
  const fallen = outcomes.flatMap(({ action: { type, unit } }) =>
    type === 'attack' && typeof unit === 'number' && !world.ownUnit(unit) ? `unit ${unit}` : [],
  );
  const lostCities = before.cities.filter(({ id }) => !world.ownCity(id));
  const heard = seen.chat.filter(({ from, turn }) => from !== world.me && turn >= seen.turn - 1);
  const advised = team.messages.some(({ id, role }) => role === 'expert' && id > sleep.lastTeamMessage);

  const found: [kind: string, label: string, items: (string | number)[]][] = [
    [
      'loss',
      'You lost',
      [...lostCities.map(({ name }) => quote(names.spell(name))), ...lookout.lostUnits.map(unitText), ...fallen],
    ],
    [
      'threat',
      'Enemies have come near your cities',
      threatsIn(world).flatMap((unit) => (before.threats.has(unit.id) ? [] : unitText(unit))),
    ],
    [
      'war',
      'You are now at war with',
      world
        .livingSeats()
        .filter((seat) => world.relation(seat) === 'war' && !before.wars.includes(seat))
        .map((seat) => `seat${seat}`),
    ],
    [
      'wonder_lost',
      'A rival has finished',
      before.wonders.filter((wonder) => (wonderOwner(world, wonder) ?? world.me) !== world.me).map(({ name }) => name),
    ],
    [
      'message',
      'A message came from',
      [...heard.map(({ from }) => `seat${from}`), ...(advised ? ['your expert'] : [])],
    ],
    [
      'new_government',
      'You can now become',
      knownGovernments(world).filter((name) => !before.governments.includes(name)),
    ],
    ['order_prevented', 'Orders were prevented', outcomes.filter(({ ok }) => !ok).map(({ action }) => action.type)],
    ['nothing_queued', 'Cities with nothing queued', unqueued],
  ];
  const warnings = WAKING.flatMap((kind) => seen.attention.find((warning) => warning.kind === kind) ?? []);
  return [
    ...found.flatMap(([kind, label, items]) =>
      items.length > 0 ? { kind, text: `${label}: ${orNone([...new Set(items)])}` } : [],
    ),
    ...warnings.map(({ kind, text }) => ({ kind, text })),
    ...(seen.turn >= sleep.until ? [{ kind: 'sleep_over', text: 'The turns that you asked for have passed' }] : []),
  ];
}
