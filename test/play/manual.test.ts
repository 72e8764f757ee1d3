import { afterAll, beforeAll, expect, test } from 'vitest';
import { gameManual } from '../../seat/manual/index.ts';
import { terrainWord } from '../../seat/text/grid.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';

let match;
beforeAll(async () => {
  match = await startMatch({ seats: seatsNamed('a') });
});
afterAll(() => match.stop());

const rulesOf = async (kind) => (await match.ok(0, `/rules?kind=${kind}`)).rules;

/** Expects the manual to give the figures of at least so many rules, each as the ruleset has them. */
async function expectFigures(kind, atLeast, write, nameOf = (name) => name) {
  const stated = (await rulesOf(kind)).filter(({ name }) => new RegExp(`[,:A] ${nameOf(name)} \\d`).test(gameManual()));
  expect(stated.length).toBeGreaterThanOrEqual(atLeast);
  for (const { name, facts } of stated) expect(gameManual()).toContain(`${nameOf(name)} ${write(facts)}`);
}

const needing = ({ needs: [tech] }) => (tech ? ` (${tech})` : '');

test("the manual's units, buildings and land are the ruleset's", async () => {
  await expectFigures(
    'unit',
    10,
    (unit) => `${unit.attack}/${unit.defense}/${unit.moves} ${unit.cost}${needing(unit)}`,
  );
  await expectFigures('building', 12, (building) => `${building.cost}${needing(building)}`);
  await expectFigures('terrain', 10, ({ food, shields, trade }) => `${food}/${shields}/${trade}`, terrainWord);
});

test('and so are its governments', async () => {
  const { Despotism, Monarchy, Republic } = Object.fromEntries(
    (await rulesOf('government')).map(({ name, facts }) => [name, facts]),
  );
  const cities = [Despotism, Monarchy, Republic].map(({ citiesBeforeUnhappiness }) => citiesBeforeUnhappiness);
  for (const words of [
    `pass ${cities[0]} cities (Monarchy ${cities[1]}, Republic ${cities[2]})`,
    `yield above ${Despotism.tileYieldCutAbove}`,
    `each rate at ${Despotism.maxRate}`,
    `Monarchy (cap ${Monarchy.maxRate})`,
    `supports ${Monarchy.freeUnitsPerCity} units free`,
    `Republic (cap ${Republic.maxRate}) adds ${Republic.extraTradePerTile} trade`,
  ])
    expect(gameManual()).toContain(words);
});
