import { foldName, nearestNames } from '../../../lib/names.ts';
import type { ActionOf, ActionType } from '../../../seat/actions.ts';
import type { Point } from '../../../seat/directions.ts';
import type { ActionResult } from '../../../seat/move.ts';
import type { RefusalCode } from '../../../seat/refusal-codes.ts';
import { words } from '../../../seat/text/words.ts';
import type { Why } from '../../freeciv/rules/requirements.ts';
import type { RequestBody, RequestName } from '../../freeciv/wire/encoder.ts';
import type { Incoming } from '../../freeciv/wire/incoming.ts';
import type { FullCity, FullUnit, World } from '../../freeciv/world.ts';
import type { CityNames } from './city-names.ts';

/** All that the code which answers a seat may know: that seat's mirror (see World), and the cities' real names. */
export interface SeatWorld {
  world: World;
  names: CityNames;
}

/** Where one seat's orders are carried out. */
export interface ActionContext extends SeatWorld {
  /** Resolves once the mirror shows the request's effects, with the packets that it caused. */
  send<Name extends RequestName>(name: Name, body: RequestBody<Name>): Promise<Incoming[]>;
  /** Records the real name of a new city that the engine knows by a placeholder (see CityNames). */
  nameCity(placeholder: string, name: string): void;
}

export type ActionOutcome = Omit<ActionResult, 'ok' | 'error' | 'code'>;

/** An outcome that says each of these sentences that applies. */
export const outcomeOf = (...sentences: Parameters<typeof words>): ActionOutcome => ({
  detail: words(...sentences) || undefined,
});

export type Orders<Types extends ActionType> = {
  [Type in Types]: (context: ActionContext, action: ActionOf<Type>) => Promise<ActionOutcome>;
};

/** An order that the rules refuse. The message says why, and what would work. */
export class Illegal extends Error {
  readonly code: RefusalCode;

  constructor(message: string, code: RefusalCode = 'against_rules') {
    super(message);
    this.code = code;
  }
}

export function refuseIf(why: Why | false, code?: RefusalCode): void {
  if (why) throw new Illegal(why, code);
}

const LISTED = 12;

/** The choices that would work, for an error. */
export const orNone = (choices: readonly (string | number)[]): string =>
  [...choices.slice(0, LISTED), ...(choices.length > LISTED ? ['…'] : [])].join(', ') || 'none';

const some = (things: { id: number }[]): string => orNone(things.map(({ id }) => id));

/** A rival's unit and one that never existed get the same answer. */
export function myUnit(world: World, id: number): FullUnit {
  const unit = world.ownUnit(id);
  if (!unit) throw new Illegal(`you have no unit with that id; yours are: ${some(world.unitsOf())}`, 'unknown_id');
  return unit;
}

export function myCity(world: World, id: number): FullCity {
  const city = world.ownCity(id);
  if (!city) throw new Illegal(`you have no city with that id; yours are: ${some(world.citiesOf())}`, 'unknown_id');
  return city;
}

export function tileAt({ tiles }: World, { x, y }: Point): number {
  const tile = tiles.at(x, y);
  if (tile === undefined) throw new Illegal(`y must be from 0 to ${tiles.height - 1}`, 'malformed');
  return tile;
}

/** Forgives letter case, punctuation, a leading "The" and a plural's s. */
export function named<Item extends { name: string }>(items: readonly Item[], name: string, kind: string): Item {
  const stem = (text: string): string => foldName(text.replace(/^\s*the\s+/i, '')).replace(/s$/, '');
  const wanted = stem(name);
  const item =
    items.find((candidate) => foldName(candidate.name) === foldName(name)) ??
    items.find((candidate) => stem(candidate.name) === wanted);
  if (item) return item;
  const nearest = nearestNames(
    name,
    items.map((candidate) => candidate.name),
  );
  throw new Illegal(
    `no ${kind} is called ${JSON.stringify(name)}; the nearest are ${nearest.join(', ')}`,
    'unknown_name',
  );
}
