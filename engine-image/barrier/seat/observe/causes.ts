// Why a city yields and feels as it does. The amounts are the engine's own, so they add up.

import type { CityDetail } from '../../../../seat/lookups.ts';
import { Effect, Output } from '../../../freeciv/constants.ts';
import { cheerAfter, FOOD_PER_CITIZEN, isCalmedBySoldiers } from '../../../freeciv/rules/cities.ts';
import { contentByNature, routeTrade, splitTrade, tradeOf } from '../../../freeciv/rules/economy.ts';
import { buildingsBehind } from '../../../freeciv/rules/requirements.ts';
import type { FullCity, World } from '../../../freeciv/world.ts';

export function yieldCauses(world: World, city: FullCity): CityDetail['causes'] {
  const [science = 0, gold = 0, luxury = 0] = splitTrade(world, tradeOf(city), world.player());
  const gains = [0, 0, routeTrade(city), gold, luxury, science];
  return Object.fromEntries(
    Object.entries(Output).map(([name, output]) => {
      const lists = [city.base, gains, city.output, city.waste, city.disorderLoss, city.usage];
      const [base = 0, gain = 0, made = 0, waste = 0, disorder = 0, usage = 0] = lists.map((list) => list[output]);
      const ofTiles = output <= Output.trade;
      const eaten = output === Output.food ? FOOD_PER_CITIZEN * city.size : 0;
      const improvers = buildingsBehind(world, [Effect.outputBonus], { city, output }).join(' and ');
      const causes: [string, number][] = [
        [ofTiles ? 'tiles' : 'specialists', base],
        [ofTiles ? 'trade routes' : 'share of trade', gain],
        [improvers || 'buildings', made + waste + disorder - base - gain],
        ['corruption', -waste],
        ['disorder', -disorder],
        ['citizens', -eaten],
        [ofTiles ? 'upkeep of units' : 'upkeep of buildings', eaten - usage],
      ];
      return [name, causes.flatMap(([cause, amount]) => (amount ? { cause, amount } : []))];
    }),
  );
}

/** The citizens after each influence that changes them, in the engine's order. */
export function moodCauses(world: World, city: FullCity): CityDetail['moodCauses'] {
  const behind = (...effects: number[]): string => buildingsBehind(world, effects, { city }).join(' and ');
  const after = (step: number) => ({
    happy: city.happy[step] ?? 0,
    content: city.content[step] ?? 0,
    unhappy: city.unhappy[step] ?? 0,
    angry: city.angry[step] ?? 0,
  });
  const causes = [
    `size (in an empire like yours the first ${Math.max(0, contentByNature(world))} citizens are content)`,
    'luxury',
    behind(Effect.makeContent),
    'foreign citizens',
    isCalmedBySoldiers(city) ? 'soldiers in the city' : 'its soldiers outside your borders',
    behind(Effect.makeHappy, Effect.forceContent, Effect.noUnhappy),
  ];
  return causes.flatMap((cause, step) =>
    step === 0 || cheerAfter(city, step) !== cheerAfter(city, step - 1) ? { cause, ...after(step) } : [],
  );
}
