// What the policies know of the classic ruleset. It is written down because a protocol may forbid rules lookups.

export type Yield = readonly [food: number, shields: number, trade: number];

/** What each kind of land gives bare. */
export const LAND: Record<string, Yield> = {
  Grassland: [2, 0, 0],
  Plains: [1, 1, 0],
  Forest: [1, 2, 0],
  Hills: [1, 0, 0],
  Jungle: [1, 0, 0],
  Swamp: [1, 0, 0],
  Tundra: [1, 0, 0],
  Desert: [0, 1, 0],
  Mountains: [0, 1, 0],
  Glacier: [0, 0, 0],
};
export const WATER: Yield = [1, 0, 2];

/** What a resource or an improvement adds to its tile. */
export const EXTRAS: Record<string, Yield> = {
  Buffalo: [0, 2, 0],
  Coal: [0, 2, 0],
  Fish: [2, 0, 0],
  Fruit: [3, 0, 1],
  Furs: [1, 0, 3],
  Game: [2, 1, 0],
  Gems: [0, 0, 4],
  Gold: [0, 0, 6],
  Iron: [0, 3, 0],
  Irrigation: [1, 0, 0],
  Ivory: [1, 1, 4],
  Oasis: [3, 0, 0],
  Oil: [0, 3, 0],
  Peat: [0, 4, 0],
  Pheasant: [2, 0, 0],
  Resources: [0, 1, 0],
  River: [0, 0, 1],
  Silk: [0, 0, 3],
  Spice: [2, 0, 4],
  Whales: [1, 1, 0],
  Wheat: [2, 0, 0],
  Wine: [0, 0, 4],
};

/** Terrain where a road gives trade and irrigation gives food. */
export const FIELDS = ['Grassland', 'Plains', 'Desert'];

/** Best first. */
export const DEFENDERS = ['Riflemen', 'Musketeers', 'Pikemen', 'Phalanx', 'Warriors'];
export const ATTACKERS = ['Cavalry', 'Dragoons', 'Cannon', 'Knights', 'Catapult', 'Legion', 'Archers', 'Horsemen'];
export const LABOURERS = ['Engineers', 'Workers'];
export const CIVILIANS = [...LABOURERS, 'Settlers', 'Explorer', 'Diplomat', 'Spy', 'Caravan', 'Freight'];

/** A city stops growing at this size without an Aqueduct, and Settlers cannot join it. */
export const FULL_CITY = 8;

/** Soldiers in a city each keep a citizen content, and cost nothing, up to this many. */
export const MARTIAL_LAW = 3;

/** Citizens of each city who are content unaided. Every dozen cities of a monarchy cost one. */
export const contentUnaided = (cities: number): number => 4 - Math.floor(cities / 12);
