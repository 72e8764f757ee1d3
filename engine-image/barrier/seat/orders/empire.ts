import { Effect, FUTURE_TECH, Kind } from '../../../freeciv/constants.ts';
import { allTechs, whyNotGovernment } from '../../../freeciv/rules/empire.ts';
import { effectTotal } from '../../../freeciv/rules/requirements.ts';
import type { Tech } from '../../../freeciv/ruleset.ts';
import type { World } from '../../../freeciv/world.ts';
import { named, type Orders, outcomeOf, refuseIf } from '../action-context.ts';
import { engineWords, expectEffect } from '../messages.ts';

/** The technologies on the way to one, itself included, that can be researched now. */
function nextSteps(world: World, tech: Tech | undefined): Tech[] {
  if (!tech || world.knows(tech.id)) return [];
  if (world.canResearch(tech.id)) return [tech];
  return tech.needs.flatMap(({ kind, value }) =>
    kind === Kind.tech ? nextSteps(world, world.rules.techs[value]) : [],
  );
}

export const EMPIRE_ORDERS: Orders<'research' | 'set_rates' | 'set_government'> = {
  async research(context, action) {
    const { world } = context;
    const tech = named(allTechs(world.rules), action.tech, 'technology');
    const before = world.research.get(world.me);
    refuseIf(world.knows(tech.id) && `you know ${tech.name} already`);
    const steps = nextSteps(world, tech);
    // Changing course forfeits the bulbs gathered, so a step that is under way is kept.
    const step = steps.find(({ id }) => id === before?.researching) ?? steps[0];
    const distant = step !== tech;
    // A goal also marks the choice as the seat's own, where the engine would have picked at random.
    if (distant || !world.rules.techs[before?.goal ?? -1]) await context.send('PLAYER_TECH_GOAL', { tech: tech.id });
    const answer = await context.send('PLAYER_RESEARCH', { tech: step?.id ?? FUTURE_TECH });
    const after = world.research.get(world.me);
    expectEffect(context, answer, step !== undefined && (after?.researching === step.id || world.knows(step.id)));
    const lost = (before?.bulbs ?? 0) - (after?.bulbs ?? 0);
    return outcomeOf(
      distant && `Researching ${step?.name} on the way to ${tech.name}.`,
      lost > 0 && `The change lost ${lost} bulbs.`,
    );
  },

  async set_rates(context, { tax, luxury, science }) {
    const { world } = context;
    const rates = [tax, luxury, science];
    const max = effectTotal(world, Effect.maxRates);
    refuseIf(tax + luxury + science !== 100 && `the rates sum to ${tax + luxury + science}; make it 100`);
    refuseIf(rates.some((rate) => rate % 10 !== 0) && 'each rate is a multiple of 10');
    refuseIf(Math.max(...rates) > max && `your government allows no rate above ${max}`);
    const answer = await context.send('PLAYER_RATES', { tax, luxury, science });
    expectEffect(context, answer, world.player().tax === tax && world.player().science === science);
    return {};
  },

  async set_government(context, action) {
    const { world } = context;
    const government = named(world.rules.governments, action.government, 'government');
    refuseIf(whyNotGovernment(world, government));
    const answer = await context.send('PLAYER_CHANGE_GOVERNMENT', { government: government.id });
    expectEffect(context, answer, [world.player().government, world.player().targetGovernment].includes(government.id));
    return { detail: engineWords(context, answer) };
  },
};
