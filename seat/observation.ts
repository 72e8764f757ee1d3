import * as z from 'zod';
import { clauseSchema, JOBS, UNIT_ACTIONS } from './actions.ts';
import { actionResultSchema } from './move.ts';
import { RELATIONS } from './relations.ts';
import { standingOrdersSchema, wakingSchema } from './standing-orders.ts';
import { standingSchema } from './standings.ts';
import { turnModeSchema } from './turn-mode.ts';

const int = z.int();
const text = z.string();
const names = z.array(text);
const at = { x: int, y: int };
const pairs = z.array(z.tuple([int, int]));
const turnsOrNever = int.nullable().describe('Turns to go; null for never, at the present rate.');

const unitSchema = z.object({
  id: int,
  type: text,
  ...at,
  moves: z.number().describe('Moves left this turn; a road step costs a third.'),
  hp: int,
  maxHp: int,
  veteran: int,
  activity: text.describe('idle, fortified, fortifying, sentry, goto, auto_worker, auto_explore, pillage or a job.'),
  home: int.optional().describe('The city that pays its upkeep.'),
  aboard: int.optional(),
  goal: z.object(at).optional(),
  can: names.describe('The action types open to it now.'),
  cannotFound: text.optional().describe('Why these Settlers cannot found a city on their tile, outside a city.'),
  jobs: z.array(z.enum(JOBS)).optional().describe('What work can do on its tile.'),
  upgrade: z.object({ to: text, gold: int }).optional().describe('What upgrade would do, where it is open.'),
  attacks: z
    .array(z.object({ ...at, target: text, winPct: int.nullable().describe('Null when the defenders are hidden.') }))
    .optional(),
  unitActions: z.array(z.object({ action: z.enum(UNIT_ACTIONS), x: int.optional(), y: int.optional() })).optional(),
});

export const citySchema = z.object({
  id: int,
  name: text,
  ...at,
  size: int,
  producing: text,
  shields: int.describe('Gathered towards the current item.'),
  cost: int,
  turns: turnsOrNever,
  blocked: z.enum(['too_small', 'cannot_build']).optional().describe('Why the item will not be done in `turns`.'),
  queue: names,
  buyCost: int.optional().describe('Absent when it cannot be bought now.'),
  yields: z
    .object({ food: int, shields: int, trade: int, gold: int, luxury: int, science: int })
    .describe('After upkeep.'),
  growth: z.object({ food: int, needed: int, turns: turnsOrNever }),
  mood: z.enum(['content', 'disorder', 'celebrating']),
  isHappy: z.boolean().optional().describe('Happy enough to celebrate from next turn, if it does not already.'),
  calmedBySoldiers: z.boolean().optional().describe('It has citizens that only its garrison keeps content.'),
  citizens: z.object({ happy: int, content: int, unhappy: int, entertainer: int, scientist: int, taxman: int }),
  worked: pairs,
  buildings: names,
  canBuild: z.array(z.object({ item: text, cost: int, turns: turnsOrNever })),
});

const researchSchema = z.object({
  tech: text.nullable(),
  goal: text.nullable(),
  bulbs: int,
  cost: int,
  perTurn: int,
  turns: turnsOrNever,
  known: names,
  options: z.array(z.object({ tech: text, cost: int, unlocks: names })),
});

const forecastSchema = z.object({
  government: text,
  income: int,
  bulbs: int,
  disorder: int.describe('Cities that would be in it.'),
  calmAtLuxury: int.optional().describe('The lowest luxury rate at which none would be.'),
  unitsUnpaid: int.describe('Units that would be disbanded for want of shields.'),
  starving: int.describe('Cities that would be short of food.'),
});
export type GovernmentForecast = z.output<typeof forecastSchema>;

const rivalSchema = z.object({
  seat: int,
  player: text,
  alive: z.boolean(),
  relation: z.enum(RELATIONS),
  turnsLeft: int.optional().describe('Of a ceasefire or an armistice.'),
  canNegotiate: z.boolean(),
  embassy: z.boolean(),
  sharesVision: z.boolean(),
  government: text.optional(),
  techs: names.optional().describe('With an embassy.'),
  offer: z
    .object({
      clauses: z.array(clauseSchema),
      youAccepted: z.boolean(),
      theyAccepted: z.boolean(),
      turn: int.optional().describe('When it was made.'),
    })
    .optional(),
});

const chatMessageSchema = z.object({ turn: int, from: int, to: int.nullable(), text });
export type ChatMessage = z.output<typeof chatMessageSchema>;

const noteSchema = z.object({ turn: int, text });
export type Note = z.output<typeof noteSchema>;

const mapSchema = z.object({
  width: int,
  height: int,
  legend: z.record(text, text).describe('The terrain name of each letter.'),
  terrain: names.describe('One string a row, one letter a tile; ? is unknown.'),
  owner: names.describe('Likewise: a seat number, or . for nobody.'),
  age: names.describe('Likewise: 0 in sight, 1 to 9 turns since it was seen, + for longer, ? unknown.'),
  extras: z.record(text, pairs).describe('The [x, y] of each resource, river and improvement, by name.'),
});

const sentActionSchema = z.looseObject({ type: text }).describe('An action, as the barrier understood it.');
export type SentAction = z.output<typeof sentActionSchema>;

const warningSchema = z.object({
  kind: text,
  text,
  units: z.array(int).optional(),
  city: int.optional(),
  seat: int.optional(),
  fix: z.array(sentActionSchema).optional().describe('Actions that cure it, to be sent in this order.'),
});
export type Warning = z.output<typeof warningSchema>;

const outcomeSchema = actionResultSchema.omit({ order: true }).extend({ action: sentActionSchema });
export type Outcome = z.output<typeof outcomeSchema>;

export const observationSchema = z.object({
  match: text,
  seat: int,
  player: text,
  turn: int,
  turns: int,
  turnMode: turnModeSchema,
  year: int,
  turnOpen: z.boolean(),
  done: z.boolean(),
  alive: z.boolean(),
  deadlineSeconds: int,
  you: z.object({
    score: int,
    gold: int,
    income: int,
    government: text,
    governments: names.describe('Those you could change to.'),
    forecasts: z
      .array(forecastSchema)
      .optional()
      .describe('Your empire under each, with its citizens, units and rates as they are.'),
    anarchyUntil: int.optional(),
    nextGovernment: text.optional().describe('What the revolution leads to.'),
    rates: z.object({ tax: int, luxury: int, science: int, max: int }),
    research: researchSchema,
  }),
  units: z.array(unitSchema),
  cities: z.array(citySchema),
  foreignUnits: z.array(
    z.object({
      id: int,
      seat: int,
      type: text,
      ...at,
      hp: int,
      maxHp: int.optional(),
      veteran: int,
      fortified: z.boolean(),
    }),
  ),
  foreignCities: z.array(
    z.object({
      id: int,
      seat: int,
      name: text,
      ...at,
      size: int,
      walls: z.boolean(),
      defended: z.boolean().optional().describe('Known only while it is in sight.'),
      age: int.describe('Turns since you saw it.'),
    }),
  ),
  rivals: z.array(rivalSchema),
  standings: z.array(standingSchema).describe('The rows of the public scoreboard, as the turn opened.'),
  map: mapSchema,
  sites: z.array(z.object({ ...at, value: int })).describe('Good places for a city among known tiles, best first.'),
  events: z
    .array(
      z.object({
        turn: int,
        text,
        x: int.optional(),
        y: int.optional(),
        weight: int
          .optional()
          .describe('5 grave, 4 a loss, 3 news, 2 an item finished, 1 routine, 0 shown elsewhere too.'),
        importance: z.enum(['high', 'low']).optional(),
      }),
    )
    .describe('Since your previous turn opened, but for the results of your own actions.'),
  chat: z.array(chatMessageSchema),
  notes: z.array(noteSchema),
  attention: z.array(warningSchema).describe('The weightiest first.'),
  standingOrders: standingOrdersSchema.optional().describe('Absent when you have none.'),
  asleepUntil: int.optional().describe('While you sleep, the turn on which you wake at the latest.'),
  woke: wakingSchema.optional().describe('On the turn that ends a sleep. Events then go back to its start.'),
  seatOrder: z
    .array(int)
    .optional()
    .describe("Sealed: the order in which the seats' orders of this turn are carried out."),
  orders: z
    .array(z.object({ id: int, action: sentActionSchema }))
    .optional()
    .describe('Sealed: those that you have stored this turn.'),
  outcomes: z
    .array(outcomeSchema)
    .optional()
    .describe("Sealed: what came of last turn's orders; absent without feedbackAfterAction."),
});
export type Observation = z.output<typeof observationSchema>;
export type OwnUnit = Observation['units'][number];
export type OwnCity = Observation['cities'][number];
export type Rival = Observation['rivals'][number];
