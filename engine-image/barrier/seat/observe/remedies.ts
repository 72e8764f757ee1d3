// Advice is tried on the seat's own model of its cities first, so that it works when followed.
import type { ActionInput } from '../../../../seat/actions.ts';
import { signed } from '../../../../seat/text/words.ts';
import { Output } from '../../../freeciv/constants.ts';
import { inDisorder, tileOutput, worstTilesFirst } from '../../../freeciv/rules/cities.ts';
import {
  type Economy,
  incomeOf,
  LUXURY_PER_STEP,
  type Outlook,
  type Rates,
  staffingOf,
} from '../../../freeciv/rules/economy.ts';
import type { FullCity } from '../../../freeciv/world.ts';
import { raised, ratesOf } from './forecast.ts';

export interface Remedy {
  advice: string;
  fix: ActionInput[];
}

/** Luxury costs the whole empire its science, so it is advised only for this share of the cities, and up to this rate. */
const WIDESPREAD = 0.2;
const MOST_LUXURY = 50;

const isSound = ({ surplus: [food = 0, shields = 0], disorder }: Outlook): boolean =>
  !disorder && food >= 0 && shields >= 0;

const ratesText = ({ tax, luxury, science }: Rates): string => `set_rates tax${tax} luxury${luxury} science${science}`;

export class Remedies {
  private readonly economy: Economy;
  private readonly tests = new Map<FullCity, (rates: Rates) => boolean>();
  /** One set of rates for all cities, since a second would undo the first. */
  private readonly calmingRates: Rates | undefined;

  constructor(economy: Economy) {
    this.economy = economy;
    const rates = ratesOf(economy.world);
    const stubborn = economy.cities.filter((city) => inDisorder(city) && !this.canBeSound(city, rates));
    const isWidespread = stubborn.length >= economy.cities.length * WIDESPREAD;
    const higher = isWidespread
      ? raised(economy.world, rates, 'luxury').filter(({ luxury }) => luxury <= MOST_LUXURY)
      : [];
    const needed = stubborn.map((city) => higher.findIndex((other) => this.canBeSound(city, other)));
    this.calmingRates = higher[Math.max(-1, ...needed)];
  }

  /** Where the citizens can be placed so that the city is fed, paid for and calm, the engine finds such places. */
  rearranging(city: FullCity, rates = ratesOf(this.economy.world)): Remedy | undefined {
    if (!this.canBeSound(city, rates)) return undefined;
    const centre = this.economy.world.tiles.point(city.tile);
    return { advice: 'work_tile on its centre cures it', fix: [{ type: 'work_tile', city: city.id, ...centre }] };
  }

  forDisorder(city: FullCity): Remedy | undefined {
    return this.rearranging(city) ?? this.moreLuxury(city) ?? this.entertainers(city);
  }

  /** Whether one more citizen leaves the city no way to be both fed and calm. */
  wouldRiotOnGrowth(city: FullCity): boolean {
    const grown = { ...city, size: city.size + 1 };
    if (grown.size <= this.economy.nature) return false;
    const model = this.economy.modelOf(grown);
    const fed = this.economy
      .staffings(grown)
      .map((staffing) => model(staffing))
      .filter((outlook) => isSound({ ...outlook, disorder: false }));
    return fed.length > 0 && fed.every(({ disorder }) => disorder);
  }

  forDeficit(): Remedy | undefined {
    const { world, cities } = this.economy;
    const models = cities.map((city) => ({ city, model: this.economy.modelOf(city) }));
    const income = (rates: Rates): number =>
      models.reduce((sum, { city, model }) => sum + incomeOf(world, city, model(undefined, rates).surplus), 0);
    const rates = raised(world, this.calmingRates ?? ratesOf(world), 'tax').find((other) => income(other) >= 0);
    return rates && { advice: `${ratesText(rates)} cures it`, fix: [{ type: 'set_rates', ...rates }] };
  }

  private canBeSound(city: FullCity, rates: Rates): boolean {
    const test = this.tests.getOrInsertComputed(city, () => {
      const [model, staffings] = [this.economy.modelOf(city), this.economy.staffings(city)];
      return (other) => staffings.some((staffing) => isSound(model(staffing, other)));
    });
    return test(rates);
  }

  private moreLuxury(city: FullCity): Remedy | undefined {
    const rates = this.calmingRates;
    const then = rates && this.rearranging(city, rates);
    if (!then) return undefined;
    return {
      advice: `${ratesText(rates)} and then ${then.advice}`,
      fix: [{ type: 'set_rates', ...rates }, ...then.fix],
    };
  }

  /** As set_specialist makes them: of other specialists first, then of the citizens on the worst tiles. */
  private entertainers(city: FullCity): Remedy | undefined {
    const { world } = this.economy;
    const model = this.economy.modelOf(city);
    let { base, specialists } = staffingOf(city);
    const retrained: undefined[] = Array(specialists - (city.specialists[0] ?? 0)).fill(undefined);
    const fix: ActionInput[] = [];
    for (const tile of [...retrained, ...worstTilesFirst(world, city)]) {
      base = base.map((amount, output) => {
        if (output === Output.luxury) return amount + LUXURY_PER_STEP;
        return tile === undefined ? amount : amount - tileOutput(world, tile, output, city);
      });
      if (tile !== undefined) specialists++;
      fix.push({ type: 'set_specialist', city: city.id, specialist: 'entertainer' });
      const { disorder, surplus } = model({ base, specialists });
      const [food = 0, shields = 0] = surplus;
      const times = fix.length > 1 ? ` ${fix.length} times` : '';
      const cost = `at food${signed(food)} shields${signed(shields)}`;
      if (!disorder) return { advice: `set_specialist entertainer${times} cures it, ${cost}`, fix };
    }
    return undefined;
  }
}
