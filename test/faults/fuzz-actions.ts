import { actionSchema, CLAUSES, JOBS, UNIT_ACTIONS } from '../../seat/actions.ts';
import { DIRECTIONS } from '../../seat/directions.ts';

const FIELDS = new Map(actionSchema.options.map(({ shape }) => [shape.type.value, shape]));
/** The fuzz chooses how each turn ends by itself. */
export const FUZZED_TYPES = [...FIELDS.keys()].filter((type) => !['end_turn', 'forfeit', 'magic'].includes(type));
const WITHOUT_UNIT = FUZZED_TYPES.filter((type) => !FIELDS.get(type).unit);

const ODD_TEXT = [
  ...['', ' ', '\0', '\n/quit', '/lua error()', '%s%n', '"\\', '\ud800', '\u202e', '[c fg="red"]', '?tech:'],
  ...['__proto__', 'constructor', 'None', 'Future Tech. 1', '北'.repeat(40), '🦦'.repeat(20), 'x'.repeat(3000)],
];
const ODD_NUMBERS = [0, -1, 0.5, 255, 256, 999, -999, 32768, 65535, 65536, 1e6, 1e9, 2 ** 31, 1e300];
const ODD_VALUES = [...ODD_TEXT, ...ODD_NUMBERS, null, true, [], {}, [[]], [null], { type: 'move' }, { toString: 1 }];

/**
 * Draws actions for one observation. Most are ones that it offers, which get through to the engine; the rest have
 * the wrong target, an odd value or the wrong shape. `rules` are the ruleset's names, by kind.
 */
export function actionDrawer(observation, rules, { below, chance, pick }) {
  const { units, cities, foreignUnits, foreignCities, rivals, you, map } = observation;
  const mostly = (usual, other) => (usual !== undefined && chance(0.85) ? usual : other);
  const anywhere = () => ({ x: below(map.width + 2) - 1, y: below(map.height + 2) - 1 });
  const near = ({ x, y } = anywhere(), reach = 1) => ({
    x: x + below(2 * reach + 1) - reach,
    y: y + below(2 * reach + 1) - reach,
  });
  const anyCity = () => pick([...cities, ...foreignCities])?.id;
  const clause = () => {
    const type = pick(CLAUSES);
    const detail = { gold: { amount: 1 + below(300) }, tech: { tech: pick(rules.tech) }, city: { city: anyCity() } };
    return { type, from: pick(['me', 'them']), ...detail[type] };
  };

  function wellFormed() {
    const specialist = chance(0.2) && pick(units.filter(({ unitActions }) => unitActions?.length));
    const unit = specialist || pick(units);
    const city = pick(cities);
    const drawn = chance(0.6) ? mostly(pick(unit?.can ?? []), pick(FUZZED_TYPES)) : pick(WITHOUT_UNIT);
    // Or there would soon be nothing left to give orders to.
    const spared = drawn === 'disband' && chance(0.8) ? 'goto' : drawn;
    const type = specialist ? 'unit_action' : spared;
    const offered = pick((type === 'attack' ? unit?.attacks : type === 'unit_action' && unit?.unitActions) || []);
    const place =
      {
        goto: () => mostly(near(pick([...foreignCities, ...foreignUnits, ...cities])), anywhere()),
        work_tile: () => near(city, 2),
        set_specialist: () => near(city, 2),
      }[type]?.() ?? mostly(offered?.x === undefined ? undefined : offered, near(unit, pick([1, 1, 8])));
    const tax = below(11);
    const luxury = below(11 - tax);
    const values = {
      unit: mostly(unit?.id, pick(foreignUnits)?.id ?? below(500)),
      city: type === 'unit_action' ? anyCity() : mostly(city?.id, anyCity() ?? below(500)),
      target: pick([...foreignUnits, ...units])?.id,
      x: place.x,
      y: place.y,
      name: mostly(`Town ${below(30)}`, pick(ODD_TEXT)),
      text: mostly('hello', pick(ODD_TEXT)),
      dir: pick(DIRECTIONS),
      job: mostly(pick(unit?.jobs ?? []), pick(JOBS)),
      action: mostly(offered?.action, pick(UNIT_ACTIONS)),
      tech: pick(rules.tech),
      building: mostly(pick(city?.buildings ?? []), pick(rules.building)),
      item: mostly(pick(city?.canBuild ?? [])?.item, pick([...rules.unit, ...rules.building])),
      queue: Array.from({ length: below(21) }, () => pick(city?.canBuild ?? [])?.item),
      specialist: pick(['entertainer', 'scientist', 'taxman']),
      tax: tax * 10,
      luxury: luxury * 10,
      science: (10 - tax - luxury) * 10,
      government: mostly(pick(you.governments), pick(rules.government)),
      seat: mostly(pick(rivals.filter(({ offer }) => offer || chance(0.3)))?.seat, below(6)),
      to: below(6),
      order: below(20),
      clauses: Array.from({ length: pick([1, 1, 1, 2, 6]) }, clause),
    };
    const aimed = chance(0.8);
    const isGiven = ([field, schema]) =>
      !schema.safeParse(undefined).success || (['x', 'y'].includes(field) ? aimed : chance(0.25));
    const given = Object.entries(FIELDS.get(type)).filter(isGiven);
    return { ...Object.fromEntries(given.map(([field]) => [field, values[field]])), type };
  }

  return () => {
    if (chance(0.02)) return pick(ODD_VALUES);
    const action = wellFormed();
    if (chance(0.15)) action[pick([...Object.keys(action), 'extra'])] = pick([...ODD_VALUES, undefined]);
    return action;
  };
}
