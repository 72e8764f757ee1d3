// These run the game in this process, to get at what each connection was sent.
import { rm } from 'node:fs/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { POLICIES } from '../../drivers/policies/index.ts';
import { Game } from '../../engine-image/barrier/game.ts';
import { LIVE } from '../../engine-image/barrier/modes/live.ts';
import { MoveInProgress } from '../../engine-image/barrier/move.ts';
import { createManifest, readInheritance } from '../../engine-image/barrier/origin.ts';
import { Illegal } from '../../engine-image/barrier/seat/action-context.ts';
import { CityNames } from '../../engine-image/barrier/seat/city-names.ts';
import { lookUpMap, lookUpPath } from '../../engine-image/barrier/seat/lookups.ts';
import { observeWorld } from '../../engine-image/barrier/seat/observe/index.ts';
import { carryOut } from '../../engine-image/barrier/seat/orders/index.ts';
import { localEngines } from '../../engine-image/freeciv/process.ts';
import { encodePacket } from '../../engine-image/freeciv/wire/encoder.ts';
import { bool, fixed, s32, skip, u8, u16 } from '../../engine-image/freeciv/wire/fields.ts';
import { GAME_PACKETS } from '../../engine-image/freeciv/wire/game-packets.ts';
import { World } from '../../engine-image/freeciv/world.ts';
import { resolve } from '../../match/resolve.ts';
import { ARENA_SHORT, seatsNamed } from '../support/barrier.ts';
import { scratchDirectory } from '../support/server.ts';
import { extra, stageBlank, terrain, unit } from './table.ts';

async function startGame(manifest, inherited = undefined) {
  const engine = new AbortController();
  onTestFinished(() => engine.abort());
  return Game.start(manifest, inherited, localEngines(), engine.signal);
}

/** All that a mirror answers, with orders stopped at the point where they would reach the engine. */
async function answersFrom(world, everything) {
  const seatWorld = { world, names: new CityNames() };
  const context = { ...seatWorld, send: (name, body) => Promise.reject(new Illegal(JSON.stringify([name, body]))) };
  const tried = (ask) =>
    Promise.try(ask).catch((error) => (error instanceof Illegal ? error.message : Promise.reject(error)));
  const answers = [observeWorld(seatWorld)];
  const mine = world.unitsOf();
  // Aimed at what is really there, seen or not.
  for (const [index, { id, tile }] of [...everything.cities.values(), ...everything.units.values()].entries()) {
    const aim = { unit: mine[index % mine.length]?.id ?? 0, ...everything.tiles.point(tile) };
    const orders = [
      { type: 'attack', ...aim },
      { type: 'wake', unit: id },
      { type: 'buy', city: id },
    ];
    for (const order of orders) answers.push(await tried(() => carryOut(context, order)));
    if (index % 8 === 0)
      answers.push(await tried(() => lookUpPath(seatWorld, aim)), lookUpMap(seatWorld, { ...aim, radius: 1 }));
  }
  return JSON.stringify(answers);
}

test("on every turn of a whole game, a seat's answers follow from its own connection's packets alone", async () => {
  const data = await scratchDirectory();
  onTestFinished(() => rm(data, { recursive: true }));
  const applied = vi.spyOn(World.prototype, 'apply');
  onTestFinished(() => applied.mockRestore());
  const spec = await resolve({ scenario: ARENA_SHORT, seed: 42, turns: 60, seats: seatsNamed('a', 'b') }, data);
  const game = await startGame(await createManifest(data, '0'.repeat(16), spec));
  const { observer } = game.session;
  const twins = [0, 1].map((seat) => new World(observer.world.rules, seat));
  let odds = 0;

  while (!game.over) {
    for (const twin of twins) {
      const view = game.view(twin.me);
      await view.catchUp();
      applied.mock.calls.forEach(([packet, solicited], call) => {
        const receiver = applied.mock.contexts[call];
        const other = twins.find(({ me }) => receiver === game.view(me).seatWorld.world);
        other?.apply(structuredClone(packet), solicited);
      });
      applied.mockClear();
      expect(await answersFrom(view.seatWorld.world, observer.world)).toBe(await answersFrom(twin, observer.world));

      const seen = view.observation(0);
      odds += seen.units.filter(({ attacks }) => attacks).length;
      const move = new MoveInProgress(game, LIVE, twin.me);
      for (const action of POLICIES.scripted(seen, 0)) await move.play(action);
      await game.enter(move.entry);
    }
    await game.closeTurn(async () => undefined);
  }
  expect([game.turn, odds > 0]).toEqual([60, true]);
});

test("attack odds are the engine's own", async () => {
  const ATTACK = 41;
  const ASK = { id: 87, fields: { unit: u16, targetUnit: u16, tile: s32, disturb: bool } };
  GAME_PACKETS.UNIT_ACTIONS = { id: 90, fields: { ...skip(u16, u16, u16, s32, bool), odds: fixed(u8, 2 * 44) } };
  onTestFinished(() => delete GAME_PACKETS.UNIT_ACTIONS);

  const attackers = ['Warriors', 'Horsemen', 'Knights', 'Catapult', 'Armor', 'Howitzer', 'Fighter'];
  await using match = await stageBlank([
    ...attackers.map((type, index) => unit(0, type, 10, 5, { veteran: index % 3 })),
    terrain('Hills', 9, 4),
    unit(1, 'Phalanx', 9, 4, { veteran: 1 }),
    terrain('Mountains', 10, 4),
    unit(1, 'Pikemen', 10, 4),
    extra('River', 11, 4),
    unit(1, 'Musketeers', 11, 4),
    unit(1, 'Warriors', 11, 4),
    extra('Fortress', 9, 5),
    terrain('Forest', 9, 5),
    unit(1, 'Mech. Inf.', 9, 5),
    unit(1, 'Helicopter', 11, 5),
    unit(1, 'Workers', 9, 6),
  ]);
  const manifest = await match.directory.manifest();
  const game = await startGame(manifest, await readInheritance(match.directory, manifest));
  const { world } = game.session.seat(0);

  const offered = game
    .view(0)
    .observation(0)
    .units.flatMap(({ id, attacks = [] }) => attacks.map((attack) => ({ id, ...attack })));
  expect(offered.length).toBeGreaterThan(35);
  for (const { id, x, y, winPct, target } of offered) {
    const answer = await game.session.send(0, [
      encodePacket(ASK, { unit: id, targetUnit: 0, tile: world.tiles.at(x, y), disturb: false }),
    ]);
    const [least, most] = answer.find(({ name }) => name === 'UNIT_ACTIONS').body.odds.slice(2 * ATTACK);
    expect(Math.abs(winPct - (least + most) / 4), `unit ${id} against ${target}`).toBeLessThanOrEqual(0.75);
  }
});
