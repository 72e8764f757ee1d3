import type { Rule, Rules } from '../../../seat/lookups.ts';
import { Effect, Genus, Kind, Output } from '../../freeciv/constants.ts';
import { allTechs, techCost, unlockedBy } from '../../freeciv/rules/empire.ts';
import { isPlayable } from '../../freeciv/rules/production.ts';
import { describeRequirement } from '../../freeciv/rules/requirements.ts';
import {
  type Building,
  entry,
  type Government,
  type Ruleset,
  type Tech,
  type Terrain,
  type UnitType,
} from '../../freeciv/ruleset.ts';
import { hasBit, type Requirement } from '../../freeciv/wire/fields.ts';
import { Illegal, named } from './action-context.ts';

type Facts = Rule['facts'];

const needsOf = (rules: Ruleset, needs: Requirement[]): string[] =>
  needs.map((need) => describeRequirement(rules, need));
const nameOf = (item: { name: string } | undefined): string[] => (item ? [item.name] : []);

function unitFacts(rules: Ruleset, type: UnitType): Facts {
  const { cost, attack, defense, hp, firepower, population, capacity, fuel } = type;
  return {
    cost,
    attack,
    defense,
    moves: type.moveRate / rules.movement.fragments,
    hp,
    firepower,
    class: entry(rules.unitClasses, type.unitClass).name,
    population,
    shieldUpkeep: type.upkeep[Output.shields] ?? 0,
    ...(capacity > 0 && { capacity }),
    ...(fuel > 0 && { fuel }),
    needs: [...nameOf(rules.techs[type.tech]), ...nameOf(rules.governments[type.government])],
    obsoletedBy: nameOf(rules.units[type.obsoletedBy]),
    flags: [...rules.unitFlags].filter(([, flag]) => hasBit(type.flags, flag)).map(([name]) => name),
  };
}

function buildingFacts(rules: Ruleset, { cost, upkeep, genus, needs, obsoletedBy }: Building): Facts {
  return {
    cost,
    upkeep,
    class: genus === Genus.greatWonder ? 'Wonder' : 'Building',
    needs: needsOf(rules, needs),
    obsoletedBy: needsOf(rules, obsoletedBy),
  };
}

function techFacts(rules: Ruleset, tech: Tech): Facts {
  const follows = ({ needs }: Tech): boolean =>
    needs.some(({ kind, value }) => kind === Kind.tech && value === tech.id);
  return {
    cost: techCost(tech),
    needs: needsOf(rules, tech.needs),
    unlocks: unlockedBy(rules, tech),
    leadsTo: allTechs(rules)
      .filter(follows)
      .map(({ name }) => name),
  };
}

const GOVERNMENT_EFFECTS = {
  maxRate: Effect.maxRates,
  corruptionPct: Effect.waste,
  tileYieldCutAbove: Effect.tilePenalty,
  extraTradePerTile: Effect.incTile,
  freeUnitsPerCity: Effect.freeUnits,
  citizensCalmedPerSoldier: Effect.martialLaw,
  unhappyPerSoldierAbroad: Effect.unhappyFactor,
  citiesBeforeUnhappiness: Effect.empireSize,
  senate: Effect.senate,
};

function governmentFacts(rules: Ruleset, { id, needs }: Government): Facts {
  const effects = Object.entries(GOVERNMENT_EFFECTS).flatMap(([fact, type]) => {
    const effect = rules.effects[type]?.find((each) =>
      each.needs.some(({ kind, value }) => kind === Kind.government && value === id),
    );
    return effect ? [[fact, effect.value]] : [];
  });
  return { needs: needsOf(rules, needs), ...Object.fromEntries(effects) };
}

function resourceFacts(rules: Ruleset, { id }: { id: number }): Facts {
  const [food = 0, shields = 0, trade = 0] = rules.resourceOutputs[id] ?? [];
  return { food, shields, trade };
}

function terrainFacts(rules: Ruleset, terrain: Terrain): Facts {
  const [food = 0, shields = 0, trade = 0] = terrain.output;
  const result = (becomes: number, gain: string): string =>
    becomes === terrain.id ? gain : (rules.terrains[becomes]?.name ?? 'impossible');
  return {
    food,
    shields,
    trade,
    moveCost: terrain.moveCost,
    defensePct: 100 + terrain.defenseBonus,
    irrigate: result(terrain.irrigatesTo, `+${terrain.irrigationFood} food`),
    mine: result(terrain.minesTo, `+${terrain.miningShields} shields`),
    road: terrain.roadOutputPct[2] ? '+1 trade' : 'no yield',
  };
}

const rulebooks = new WeakMap<Ruleset, Rule[]>();

function rulebook(rules: Ruleset): Rule[] {
  const chapter = <Item extends { name: string; help: string }>(
    kind: Rule['kind'],
    items: Item[],
    facts: (rules: Ruleset, item: Item) => Facts,
  ): Rule[] =>
    items.map((item) => ({
      kind,
      name: item.name,
      facts: facts(rules, item),
      help: item.help.replace(/[\p{Cc}\s]+/gu, ' ').trim(),
    }));
  return [
    ...chapter(
      'unit',
      rules.units.filter((type) => isPlayable(rules, type)),
      unitFacts,
    ),
    ...chapter('building', rules.buildings, buildingFacts),
    ...chapter('government', rules.governments, governmentFacts),
    ...chapter('tech', allTechs(rules), techFacts),
    ...chapter('terrain', rules.terrains, terrainFacts),
    ...chapter(
      'resource',
      rules.extras
        .filter(({ id }) => rules.resourceOutputs[id])
        .map((extra) => ({ ...extra, help: "It adds this to its tile's yield." })),
      resourceFacts,
    ),
  ];
}

/** Some names, such as Monarchy, have a rule of two kinds; both are given. */
export function lookUpRules(
  ruleset: Ruleset,
  { name, kind }: { name?: string | undefined; kind?: Rule['kind'] | undefined },
): Rules {
  if (name === undefined && kind === undefined)
    throw new Illegal('give name, such as ?name=Phalanx, or kind, such as ?kind=unit');
  const rules = rulebooks
    .getOrInsertComputed(ruleset, rulebook)
    .filter((rule) => kind === undefined || rule.kind === kind);
  if (name === undefined) return { rules: rules.map(({ help: _help, ...rule }) => rule) };
  const found = named(rules, name, kind ?? 'rule');
  return { rules: rules.filter((rule) => rule.name === found.name) };
}
