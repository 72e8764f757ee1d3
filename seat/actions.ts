import * as z from 'zod';
import { DIRECTIONS } from './directions.ts';
import { LIMITS } from './limits.ts';
import { SEAT_COUNT } from './seats.ts';

const id = z.int().min(0).max(1e9);
const coordinate = z.int().min(-1000).max(1000);
const name = z.string().min(1).max(100);
const percent = z.int().min(0).max(100);
const seat = z
  .int()
  .min(0)
  .max(SEAT_COUNT - 1);
const unit = { unit: id };
const city = { city: id };
const tile = { x: coordinate, y: coordinate };
const optionalTile = { x: coordinate.optional(), y: coordinate.optional() };

export const JOBS = [
  'road',
  'irrigate',
  'mine',
  'railroad',
  'farmland',
  'fortress',
  'airbase',
  'buoy',
  'transform',
  'clean',
] as const;
export type Job = (typeof JOBS)[number];

export const UNIT_ACTIONS = [
  'embassy',
  'investigate',
  'steal_tech',
  'sabotage_city',
  'poison',
  'incite',
  'bribe',
  'sabotage_unit',
  'trade_route',
  'marketplace',
  'help_wonder',
  'paradrop',
  'airlift',
  'nuke',
] as const;
export type UnitActionName = (typeof UNIT_ACTIONS)[number];

/** In the engine's own order. */
export const SPECIALISTS = ['entertainer', 'scientist', 'taxman'] as const;

export const CLAUSES = [
  'ceasefire',
  'peace',
  'alliance',
  'embassy',
  'vision',
  'gold',
  'tech',
  'map',
  'seamap',
  'city',
] as const;

export const clauseSchema = z.strictObject({
  type: z.enum(CLAUSES),
  from: z.enum(['me', 'them']).default('me'),
  amount: z.int().min(1).max(1e6).optional(),
  tech: name.optional(),
  city: id.optional(),
});
export type Clause = z.output<typeof clauseSchema>;

/** What a unit can be told to do later. */
export const TASKS = ['found_city', 'join_city', 'set_home', 'fortify', 'sentry', ...JOBS] as const;
const task = { do: z.enum(TASKS).optional() };

export const stepSchema = z.strictObject({ ...optionalTile, ...task });
export type Step = z.output<typeof stepSchema>;

const steps = z.array(stepSchema).max(20);
const queue = z.array(name).max(20);

function action<Type extends string, Fields extends z.ZodRawShape>(type: Type, fields: Fields, description: string) {
  return z.strictObject({ type: z.literal(type), ...fields }).describe(description);
}

/** Every action. The manual, the OpenAPI document and the tool definitions are generated from this. */
export const actionSchema = z.discriminatedUnion('type', [
  action(
    'found_city',
    { ...unit, name: z.string().min(1).max(LIMITS.cityNameLength).optional() },
    'Settlers found a city where they stand.',
  ),
  action('move', { ...unit, dir: z.enum(DIRECTIONS) }, 'One step. It never attacks.'),
  action(
    'goto',
    { ...unit, ...tile, ...task },
    'Walk to a tile, over as many turns as it takes and round what blocks the way; then `do` that.',
  ),
  action(
    'plan',
    { ...unit, steps: steps.min(1) },
    'Take steps in turn, each `{x?, y?, do?}` as in goto. Any other order ends the plan.',
  ),
  action('attack', { ...unit, ...tile }, 'Attack an adjacent tile, or take an undefended city.'),
  action('fortify', unit, 'Stay and defend at +50%.'),
  action('sentry', unit, 'Sleep until an enemy comes near.'),
  action('wake', unit, 'Cancel any order or automation.'),
  action('disband', unit, 'Remove the unit. In a city, half its cost goes to production.'),
  action('upgrade', unit, 'In your city, pay gold to modernise the unit.'),
  action('join_city', unit, 'Settlers add their citizen to the city they stand in.'),
  action('set_home', unit, 'The city it stands in takes over its upkeep.'),
  action('board', unit, 'Board a ship on the same tile. From the shore, move onto the ship.'),
  action('unload', unit, 'Leave the ship in a port; given a ship, unload all. At sea, move onto land.'),
  action('pillage', unit, 'Destroy an improvement on its tile.'),
  action('work', { ...unit, job: z.enum(JOBS) }, 'Improve its tile; takes several turns.'),
  action('auto_worker', unit, 'The engine runs this worker. Counts as delegated.'),
  action('auto_explore', unit, 'The engine explores with this unit. Counts as delegated.'),
  action(
    'unit_action',
    {
      ...unit,
      action: z.enum(UNIT_ACTIONS),
      ...optionalTile,
      city: id.optional(),
      target: id.optional(),
      tech: name.optional(),
      building: name.optional(),
      maxGold: z.int().min(0).optional(),
    },
    'Diplomats, spies, caravans, paradrops, airlifts, nukes. Aim with x and y, a city id, or a unit id as target. A bribe or incite that costs over maxGold is refused, with its price.',
  ),
  action(
    'set_production',
    { ...city, item: name, queue: queue.optional() },
    'Choose what a city builds, and what follows.',
  ),
  action('set_default_queue', { queue }, 'What any city builds when it is new or has finished its queue.'),
  action(
    'set_new_units',
    { city: id.optional(), item: name.optional(), steps },
    'The plan of each unit built from now on: in that city or any, of that type or any. No steps remove it.',
  ),
  action('buy', city, 'Pay gold to finish the current item next turn.'),
  action('sell', { ...city, building: name }, 'Sell one building, once a turn in each city.'),
  action(
    'work_tile',
    { ...city, ...tile },
    "Work this tile, with a specialist or else the citizen of the worst tile. The city's own tile rearranges all.",
  ),
  action(
    'set_specialist',
    { ...city, specialist: z.enum(SPECIALISTS), ...optionalTile },
    'Make a specialist: from the tile at x and y, else from another specialist or the worst tile.',
  ),
  action(
    'research',
    { tech: name, queue: queue.optional() },
    'Research a technology, then those queued; a distant one becomes the goal.',
  ),
  action('set_rates', { tax: percent, luxury: percent, science: percent }, 'Split trade, in tens that sum to 100.'),
  action('set_government', { government: name }, 'Start a revolution: a few turns of anarchy come first.'),
  action(
    'propose_treaty',
    { seat, clauses: z.array(clauseSchema).min(1).max(20) },
    'Offer a treaty, replacing any on the table.',
  ),
  action('accept_treaty', { seat }, 'Accept the offer of that seat.'),
  action('reject_treaty', { seat }, 'Turn down an offer, or withdraw yours.'),
  action('declare_war', { seat }, 'Cancel every pact with that seat.'),
  action(
    'say',
    { text: z.string().min(1).max(LIMITS.chatLength), to: seat.optional() },
    'Speak to everyone, or to one seat in private.',
  ),
  action(
    'note',
    { text: z.string().min(1).max(LIMITS.noteLength) },
    `Private memory; your last ${LIMITS.notesKept} notes are in every observation.`,
  ),
  action('cancel', { order: id.optional() }, 'In a sealed turn, take back that stored order, or all of them.'),
  action(
    'end_turn',
    { sleep: z.int().min(0).max(LIMITS.turns).optional() },
    'Finish your turn, and pass up to `sleep` more. You wake early for an idle unit, a city with nothing queued, no research, an offer or message, a new threat, a loss, disorder, a lost wonder or a new government, and are told what you missed.',
  ),
  action('forfeit', {}, 'Give the seat to the engine for good, as DNF.'),
  action('magic', {}, "End the turn and let the engine's AI play your next one. Counts as delegated."),
  action('lottery', {}, 'Do one random legal action.'),
]);
export type Action = z.output<typeof actionSchema>;
export type ActionInput = z.input<typeof actionSchema>;
export type ActionType = Action['type'];
export type ActionOf<Type extends ActionType> = Extract<Action, { type: Type }>;
/** The actions that only say what is to happen later. */
export type StandingOrderType = 'plan' | 'set_new_units' | 'set_default_queue';

const ids = z.union([id, z.array(id).min(1).max(LIMITS.idsPerAction)]);

/** The actions as they may be sent, with a list in place of the unit, or else the city, that they are for. */
export const SENT_ACTIONS = actionSchema.options.map((variant) => {
  const shape: z.ZodRawShape & { type: z.ZodLiteral<ActionType> } = variant.shape;
  const field = shape.unit ? 'unit' : 'city';
  const list = shape[field] && { [field]: shape[field] instanceof z.ZodOptional ? ids.optional() : ids };
  return z.strictObject({ ...shape, ...list }).describe(variant.description ?? '');
});
