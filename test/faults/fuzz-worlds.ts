import { ARENA_SHORT, startMatch } from '../support/barrier.ts';
import { stageMatch } from '../support/staged.ts';

const protocols = { defuser: { allowMagic: true, allowLottery: true } };
const seats = [...'abcdef'].map((challenger) => ({ challenger, protocols }));
const SPECIALISTS = ['Spy', 'Diplomat', 'Caravan', 'Freight', 'Paratroopers', 'Nuclear', 'Engineers', 'Settlers'];

/** Twelve sites around the middle of the map, as close together as cities may be. */
function crowdedSites({ width, height, terrain, terrainNames, units }) {
  const apart = (a, b) => Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
  const middle = { x: width / 2, y: height / 2 };
  const land = [...terrain]
    .map((kind, index) => ({ x: index % width, y: Math.floor(index / width), kind: terrainNames[kind] }))
    .filter(
      (tile) => !/Ocean|Lake|Glacier|Inaccessible/.test(tile.kind) && units.every((unit) => apart(unit, tile) > 0),
    )
    .sort((a, b) => apart(a, middle) - apart(b, middle));
  const sites = [];
  for (const tile of land) if (sites.every((site) => apart(site, tile) >= 3)) sites.push(tile);
  return sites.slice(0, 12);
}

/** Six rich neighbours, with most technologies and units of every kind: whatever a game can come to, at once. */
export function crowdedWorld(seed, rules, { below, pick }) {
  const garrison = (seat, { x, y }, index) => [
    `homes[${index}] = city(${seat}, "Town ${index}", ${x}, ${y})`,
    ...['Spy', 'Spy', 'Diplomat'].map((type) => `unit(${(seat + 1) % 6}, "${type}", ${x + 1}, ${y}, nil)`),
    ...[0, 1, 2].map(() => `unit(${seat}, "${pick(SPECIALISTS)}", ${x}, ${y}, nil)`),
    `unit(${seat}, "${pick(['Caravan', 'Freight', 'Transport'])}", ${x}, ${y}, homes[${index % 6}])`,
    ...[0, 1, 2, 3].map(() => `unit(${seat}, ${below(52)}, ${x + below(3) - 1}, ${y + below(3) - 1}, nil)`),
  ];
  const riches = (seat) => `gold(${seat}, 5000) for id = 1, 87 do if id % 7 ~= ${seat} then tech(${seat}, id) end end`;
  return stageMatch(
    (world) =>
      [
        'homes = {}',
        ...seats.map((_, seat) => riches(seat)),
        ...crowdedSites(world).flatMap((site, index) => garrison(index % 6, site, index)),
      ].join('\n'),
    { seed, seats, ...rules },
  );
}

/** Takes over from six of the engine's AIs, late in their game. */
export async function inheritedWorld(seed, { turns, turnMode }, { below }) {
  const turn = 100 + below(100);
  const source = await startMatch({ scenario: ARENA_SHORT, seed, seats: [], turns: turn });
  while (!(await source.untilDone()).done);
  await source.kill('SIGTERM');
  const { dataDirectory, id } = source;
  const match = await startMatch({ resume: { match: id }, seats, turns: turn + turns, turnMode }, { dataDirectory });
  const { stop } = match;
  return Object.assign(match, { stop: () => stop().then(source.stop) });
}
