import { Effect, Kind } from '../constants.ts';
import type { Government, Ruleset, Tech } from '../ruleset.ts';
import type { Requirement } from '../wire/fields.ts';
import type { World } from '../world.ts';
import { isPlayable } from './production.ts';
import { effectTotal, type Why, whyUnmet } from './requirements.ts';

export const allTechs = (rules: Ruleset): Tech[] => rules.techs.filter(({ removed }) => !removed);

export const techCost = (tech: Tech): number => Math.floor(tech.costHundredths / 100);

/** The units, buildings, governments and improvements that need a technology. */
export function unlockedBy(rules: Ruleset, { id }: Tech): string[] {
  const needsIt = ({ needs }: { needs: Requirement[] }): boolean =>
    needs.some(({ kind, value, present }) => kind === Kind.tech && value === id && present);
  const units = rules.units.filter((type) => type.tech === id && isPlayable(rules, type));
  return [
    ...rules.governments.filter(needsIt),
    ...units,
    ...rules.buildings.filter(needsIt),
    ...rules.extras.filter(needsIt),
  ].map(({ name }) => name);
}

export function whyNotGovernment(world: World, government: Government): Why {
  const { government: current, targetGovernment } = world.player();
  if (government.id === world.game.anarchy) return 'Anarchy is only what lies between two governments';
  if (government.id === current) return `${government.name} is your government already`;
  if (government.id === targetGovernment && current === world.game.anarchy)
    return `your revolution already leads to ${government.name}`;
  return effectTotal(world, Effect.anyGovernment) > 0 ? undefined : whyUnmet(world, government, {});
}

/** Those whose technology the seat has. */
export const knownGovernments = (world: World): string[] =>
  world.rules.governments.filter((government) => !whyUnmet(world, government, {})).map(({ name }) => name);

export const hasEmbassy = (world: World, seat: number): boolean =>
  world.player().embassies[seat] === true || effectTotal(world, Effect.haveEmbassies) > 0;

export function canNegotiate(world: World, seat: number): boolean {
  const inTouch =
    (world.pact(seat)?.contactTurns ?? 0) > 0 ||
    hasEmbassy(world, seat) ||
    world.player(seat).embassies[world.me] === true;
  return world.player(seat).alive && inTouch;
}
