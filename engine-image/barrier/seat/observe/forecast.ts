import type { GovernmentForecast } from '../../../../seat/observation.ts';
import { Effect, Output } from '../../../freeciv/constants.ts';
import { Economy, incomeOf, type Outlook, type Rates } from '../../../freeciv/rules/economy.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import type { Government } from '../../../freeciv/ruleset.ts';
import type { World } from '../../../freeciv/world.ts';

const STEP = 10;

export function ratesOf(world: World): Rates {
  const { tax, luxury, science } = world.player();
  return { tax, luxury, science };
}

/** Each higher rate of one kind that the government allows. It is taken from science, and for luxury then from tax. */
export function raised(world: World, rates: Rates, kind: 'luxury' | 'tax'): Rates[] {
  const from = rates.science > 0 ? 'science' : 'tax';
  if (from === kind || rates[from] === 0 || rates[kind] >= effectTotal(world, Effect.maxRates)) return [];
  const next = { ...rates, [kind]: rates[kind] + STEP, [from]: rates[from] - STEP };
  return [next, ...raised(world, next, kind)];
}

/** As the engine fits them to a new government. */
function capped(rates: Rates, max: number): Rates {
  if (Math.max(rates.tax, rates.luxury, rates.science) <= max) return rates;
  const luxury = Math.min(rates.luxury, max);
  const science = Math.min(100 - luxury, max);
  return { luxury, science, tax: 100 - luxury - science };
}

/** The empire under another government, with its citizens and units where they are. */
export function forecastGovernment(present: World, government: Government): GovernmentForecast {
  const world = present.copy();
  world.apply({ name: 'PLAYER_INFO', body: { ...world.player(), government: government.id } }, true);
  const economy = new Economy(world);
  const models = economy.cities.map((city) => {
    const [model, staffing] = [economy.modelOf(city), economy.restaffed(city)];
    return (rates: Rates) => ({ city, ...model(staffing, rates) });
  });
  const rates = capped(ratesOf(world), effectTotal(world, Effect.maxRates));
  const outlooks = models.map((model) => model(rates));
  const total = (figure: (outlook: (typeof outlooks)[number]) => number): number =>
    outlooks.reduce((sum, outlook) => sum + figure(outlook), 0);
  const lack = ({ surplus }: Outlook, output: number): number => Math.max(0, -(surplus[output] ?? 0));
  const disorder = total((outlook) => Number(outlook.disorder));
  const isCalm = (other: Rates): boolean => models.every((model) => !model(other).disorder);
  return {
    government: government.name,
    income: total(({ city, surplus }) => incomeOf(world, city, surplus)),
    bulbs: total(({ surplus }) => surplus[Output.science] ?? 0),
    disorder,
    calmAtLuxury: disorder > 0 ? raised(world, rates, 'luxury').find(isCalm)?.luxury : undefined,
    unitsUnpaid: total((outlook) => lack(outlook, Output.shields)),
    starving: total((outlook) => Math.sign(lack(outlook, Output.food))),
  };
}
