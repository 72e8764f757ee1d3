// What a city would yield, and whether it would keep order, in a position that the engine has not been asked about:
// another government, other rates, other tiles. test/play/economy.test.ts holds it to the engine's own figures.
import { Effect, Output } from '../constants.ts';
import { hasBit } from '../wire/fields.ts';
import type { FullCity, FullUnit, World } from '../world.ts';
import { FOOD_PER_CITIZEN, tileOutput, whyNotWorkTile, workedTiles } from './cities.ts';
import { isMilitary } from './movement.ts';
import { percent } from './percent.ts';
import { currentItem, isEndless } from './production.ts';
import { effectTotal } from './requirements.ts';

export interface Rates {
  tax: number;
  luxury: number;
  science: number;
}

/** Where a city's citizens are. */
export interface Staffing {
  /** By Output, what tiles and specialists give before any bonus or loss. */
  base: number[];
  specialists: number;
}

export interface Outlook {
  /** By Output, after upkeep. */
  surplus: number[];
  disorder: boolean;
}

const OUTPUTS = Object.values(Output);
export const LUXURY_PER_STEP = 2;
/** A Fortress this near a city of the seat counts as home for a soldier. */
const FORTRESS_REACH = 3;

/** The shares of science, gold and luxury. What rounding leaves goes to the largest remainder, then the smallest share. */
export function splitTrade(world: World, trade: number, { science, tax, luxury }: Rates): number[] {
  if (world.player().government === world.game.anarchy) return [0, 0, trade];
  const shares = [science, tax, luxury].map((rate) => ({ whole: percent(trade, rate), rest: (trade * rate) % 100 }));
  const left = shares.reduce((sum, { whole }) => sum - whole, trade);
  for (const share of shares.toSorted((a, b) => b.rest - a.rest || a.whole - b.whole).slice(0, left)) share.whole++;
  return shares.map(({ whole }) => whole);
}

/** Trade after corruption, and what routes bring before it. */
export const tradeOf = (city: FullCity): number => city.output[Output.trade] ?? 0;
export const routeTrade = (city: FullCity): number =>
  tradeOf(city) + (city.waste[Output.trade] ?? 0) - (city.base[Output.trade] ?? 0);

export const staffingOf = (city: FullCity): Staffing => ({
  base: city.base,
  specialists: city.specialists.reduce((sum, count) => sum + count, 0),
});

/** Gold a turn, with the shields that Coinage turns into it. */
export function incomeOf(world: World, city: FullCity, surplus = city.surplus): number {
  const coined = isEndless(currentItem(world, city)) ? Math.max(0, surplus[Output.shields] ?? 0) : 0;
  return (surplus[Output.gold] ?? 0) + coined;
}

/** How many of a city's citizens are content unaided. Below zero, so many are angry. */
export function contentByNature(world: World): number {
  const cities = [...world.cities.values()].filter(({ owner }) => owner === world.me).length;
  const over = cities - effectTotal(world, Effect.empireSize);
  const step = effectTotal(world, Effect.empireStep);
  const lost = over <= 0 ? 0 : 1 + (step > 0 ? Math.floor((over - 1) / step) : 0);
  return effectTotal(world, Effect.contentCitizens) - lost;
}

interface Influences {
  nature: number;
  buildings: number;
  soldiersHome: number;
  soldiersAway: number;
  cheer: number;
  forced: number;
}

/** The engine's steps, in its order: size, luxury, buildings, soldiers, wonders. */
function isDisorder(size: number, specialists: number, luxury: number, by: Influences): boolean {
  const [HAPPY, CONTENT, UNHAPPY, ANGRY] = [0, 1, 2, 3];
  const content = Math.max(0, Math.min(size, by.nature) - specialists);
  const angry = Math.min(Math.max(0, -by.nature), size - specialists);
  const count = [0, content, size - specialists - content - angry, angry];
  /** Moves citizens from one mood to another, at a point a step, and gives the points left. */
  const shift = (points: number, from: number, to: number): number => {
    const price = Math.abs(from - to);
    const moved = Math.min(count[from] ?? 0, Math.floor(points / price));
    count[from] = (count[from] ?? 0) - moved;
    count[to] = (count[to] ?? 0) + moved;
    return points - moved * price;
  };
  const calm = (points: number): number => shift(shift(points, ANGRY, UNHAPPY), UNHAPPY, CONTENT);
  const cheer = (points: number): number => shift(shift(points, CONTENT, HAPPY), UNHAPPY, HAPPY);

  shift(cheer(shift(Math.floor(luxury / LUXURY_PER_STEP), ANGRY, UNHAPPY)), UNHAPPY, CONTENT);
  calm(by.buildings + by.soldiersHome);
  shift(shift(shift(by.soldiersAway, CONTENT, UNHAPPY), HAPPY, UNHAPPY), HAPPY, CONTENT);
  calm(cheer(by.cheer) + by.forced);
  return (count[HAPPY] ?? 0) < (count[UNHAPPY] ?? 0) + 2 * (count[ANGRY] ?? 0);
}

/** One seat's cities, by the government, rates and units of a mirror or of a changed copy of one. */
export class Economy {
  readonly world: World;
  readonly cities: FullCity[];
  private readonly unitsByHome: Map<number, FullUnit[]>;
  /** See contentByNature. */
  readonly nature: number;
  private readonly capital: FullCity | undefined;

  constructor(world: World) {
    this.world = world;
    this.cities = world.citiesOf();
    this.unitsByHome = Map.groupBy(world.unitsOf(), ({ home }) => home);
    this.nature = contentByNature(world);
    this.capital = this.cities.find((city) => effectTotal(world, Effect.capital, { city }) > 0);
  }

  supportedBy(city: FullCity): FullUnit[] {
    return this.unitsByHome.get(city.id) ?? [];
  }

  /** The city's outlook as a function of its staffing and the rates. */
  modelOf(city: FullCity): (staffing?: Staffing, rates?: Rates) => Outlook {
    const { world } = this;
    const bonus = OUTPUTS.map((output) => 100 + effectTotal(world, Effect.outputBonus, { city, output }));
    const usage = OUTPUTS.map((output) => this.usage(city, output));
    const corruption = this.corruption(city);
    const influences = this.influences(city);
    return ({ base, specialists } = staffingOf(city), rates = world.player()) => {
      const [food = 0, shields = 0, tileTrade = 0, gold = 0, luxury = 0, science = 0] = base;
      const gross = tileTrade + routeTrade(city);
      const trade = gross - corruption(gross);
      const [toScience = 0, toGold = 0, toLuxury = 0] = splitTrade(world, trade, rates);
      const made = [food, shields, trade, gold + toGold, luxury + toLuxury, science + toScience].map((amount, output) =>
        percent(amount, bonus[output] ?? 100),
      );
      const disorder = isDisorder(city.size, specialists, made[Output.luxury] ?? 0, influences);
      const surplus = made.map((amount, output) => {
        const used = usage[output] ?? 0;
        if (!disorder || output === Output.trade || output === Output.luxury) return amount - used;
        return output <= Output.shields ? Math.min(0, amount - used) : 0 - used;
      });
      return { surplus, disorder };
    };
  }

  /** The city's present tiles, at what they yield in this world. */
  restaffed(city: FullCity): Staffing {
    const tiles = [city.tile, ...workedTiles(this.world, city)];
    const fromTiles = (output: number): number =>
      tiles.reduce((sum, tile) => sum + tileOutput(this.world, tile, output, city), 0);
    const base = city.base.map((amount, output) => (output <= Output.trade ? fromTiles(output) : amount));
    return { ...staffingOf(city), base };
  }

  /** A spread of the ways to place the city's citizens: some best tiles by one taste, and the rest entertainers. */
  staffings(city: FullCity): Staffing[] {
    const { world } = this;
    const yieldsOf = (tile: number): number[] =>
      [Output.food, Output.shields, Output.trade].map((output) => tileOutput(world, tile, output, city));
    const open = world.tiles
      .within(city.tile, city.radiusSquared)
      .filter((tile) => tile !== city.tile && !whyNotWorkTile(world, city, tile))
      .map(yieldsOf);
    const centre = yieldsOf(city.tile);
    return TASTES.flatMap((taste) => {
      const worth = (yields: number[]): number => yields.reduce((sum, each, at) => sum + each * (taste[at] ?? 0), 0);
      const best = open.toSorted((a, b) => worth(b) - worth(a)).slice(0, city.size);
      return Array.from({ length: best.length + 1 }, (_, workers) => {
        const tiles = [centre, ...best.slice(0, workers)];
        const specialists = city.size - workers;
        const sums = centre.map((_each, at) => tiles.reduce((sum, yields) => sum + (yields[at] ?? 0), 0));
        return { base: [...sums, 0, LUXURY_PER_STEP * specialists, 0], specialists };
      });
    });
  }

  private usage(city: FullCity, output: number): number {
    const { world } = this;
    if (output === Output.gold) {
      const free = effectTotal(world, Effect.freeUpkeep, { city });
      const dear = world.rules.buildings.filter(({ id, upkeep }) => upkeep > free && hasBit(city.buildings, id));
      return dear.reduce((sum, { upkeep }) => sum + upkeep, 0);
    }
    const upkeep = this.supportedBy(city).reduce(
      (sum, unit) => sum + (world.rules.typeOf(unit).upkeep[output] ?? 0),
      0,
    );
    const effect = (type: number): number => effectTotal(world, type, { city, output });
    const ofUnits = upkeep && Math.max(0, upkeep * effect(Effect.upkeepFactor) - effect(Effect.freeUnits));
    return ofUnits + (output === Output.food ? FOOD_PER_CITIZEN * city.size : 0);
  }

  private corruption(city: FullCity): (trade: number) => number {
    const effect = (type: number): number => effectTotal(this.world, type, { city, output: Output.trade });
    const byDistance = effect(Effect.wasteByDistance);
    if (byDistance > 0 && !this.capital) return (trade) => trade;
    const distance = this.world.tiles.distance(city.tile, this.capital?.tile ?? city.tile);
    const level = effect(Effect.waste) + percent(byDistance, distance);
    const spared = effect(Effect.wasteCutPct);
    return (trade) => Math.min(trade, percent(trade, level) - percent(percent(trade, level), spared));
  }

  private influences(city: FullCity): Influences {
    const { world } = this;
    const effect = (type: number): number => effectTotal(world, type, { city });
    const garrison = world
      .unitsAt(city.tile)
      .filter((unit) => unit.owner === world.me && isMilitary(world, world.rules.typeOf(unit)));
    const away = this.supportedBy(city).reduce((sum, unit) => sum + this.upset(unit), 0);
    return {
      nature: this.nature,
      buildings: effect(Effect.makeContent),
      soldiersHome: Math.min(garrison.length, effect(Effect.martialLawMax)) * effect(Effect.martialLaw),
      soldiersAway: Math.max(0, away * effect(Effect.unhappyFactor) - effect(Effect.freeSoldiersAway)),
      cheer: effect(Effect.makeHappy),
      forced: effect(Effect.noUnhappy) > 0 ? 2 * city.size : effect(Effect.forceContent),
    };
  }

  /** How much a unit upsets its home by where it stands, under a government that minds. */
  private upset(unit: FullUnit): number {
    const { rules, tiles, me } = this.world;
    const type = rules.typeOf(unit);
    const inFortress = (): boolean =>
      tiles.extrasOn(unit.tile).some((id) => rules.extras[id]?.name === 'Fortress') &&
      this.cities.some(({ tile }) => tiles.distance(tile, unit.tile) <= FORTRESS_REACH);
    const isHome = this.world.cityAt(unit.tile) !== undefined || tiles.ownerOf(unit.tile) === me || inFortress();
    return rules.has(type, 'FieldUnit') || (type.attack > 0 && !isHome) ? type.happyCost : 0;
  }
}

/** Weights of food, shields and trade. */
const TASTES = [
  [9, 3, 1],
  [9, 1, 3],
  [3, 4, 1],
  [2, 1, 3],
  [1, 9, 0],
];
