// The engine's numbers for the things that meerkat names.

export const Output = { food: 0, shields: 1, trade: 2, gold: 3, luxury: 4, science: 5 } as const;

export const Activity = {
  idle: 0,
  pollution: 1,
  mine: 3,
  irrigate: 4,
  fortified: 5,
  sentry: 7,
  pillage: 9,
  explore: 11,
  transform: 12,
  fortifying: 15,
  fallout: 16,
  base: 18,
  road: 19,
} as const;

export const Act = {
  embassy: 0,
  embassyStay: 1,
  investigate: 2,
  investigateStay: 3,
  poison: 5,
  sabotageStay: 8,
  sabotage: 9,
  sabotageChosen: 11,
  stealStay: 12,
  steal: 13,
  stealChosen: 15,
  inciteStay: 16,
  incite: 17,
  tradeRoute: 18,
  marketplace: 19,
  helpWonder: 20,
  bribe: 21,
  sabotageUnit: 23,
  foundCity: 25,
  joinCity: 26,
  nuke: 32,
  recycle: 35,
  disband: 36,
  setHome: 37,
  upgrade: 38,
  paradrop: 39,
  airlift: 40,
  attack: 41,
  conquer: 42,
} as const;

/** What a requirement or a city's production refers to. */
export const Kind = {
  tech: 1,
  government: 2,
  building: 3,
  terrain: 4,
  unitType: 6,
  unitFlag: 7,
  unitClass: 8,
  classFlag: 9,
  output: 10,
  minSize: 12,
  terrainClass: 14,
  terrainAlteration: 16,
  cityTile: 17,
  terrainFlag: 19,
  extra: 23,
} as const;

export const Range = { local: 0, cardinal: 1, adjacent: 2, city: 3, player: 6, world: 9 } as const;

export const Effect = {
  anyGovernment: 2,
  enableNuke: 4,
  enableSpace: 5,
  outputBonus: 7,
  addTile: 9,
  incTile: 10,
  perTile: 11,
  wasteCutPct: 12,
  forceContent: 13,
  haveEmbassies: 17,
  makeContent: 18,
  freeSoldiersAway: 19,
  makeHappy: 21,
  sizeLimit: 30,
  noSizeLimit: 31,
  moveBonus: 36,
  freeUpkeep: 40,
  noUnhappy: 42,
  defendBonus: 48,
  empireSize: 55,
  empireStep: 56,
  maxRates: 57,
  martialLaw: 58,
  martialLawMax: 59,
  growsByCelebrating: 60,
  fallsInDisorder: 61,
  senate: 62,
  unhappyFactor: 68,
  upkeepFactor: 69,
  freeUnits: 70,
  waste: 71,
  wasteByDistance: 72,
  tilePenalty: 73,
  incTileCelebrating: 74,
  contentCitizens: 75,
  upgradePrice: 78,
  maxTradeRoutes: 85,
  irrigationPossible: 84,
  capital: 86,
  transformPossible: 87,
  miningPossible: 88,
  irrigationPct: 93,
  miningPct: 94,
  tilePunishPct: 95,
} as const;

/** The engine's own unit flags. The ruleset adds more, which it names. */
export const UNIT_FLAGS = {
  CantFortify: 0,
  IgZOC: 2,
  NonMil: 3,
  IgTer: 4,
  FieldUnit: 6,
  Settlers: 9,
  Diplomat: 10,
  Spy: 14,
  OnlyNativeAttack: 15,
  CityBuster: 23,
  NoBuild: 24,
  BadWallAttacker: 25,
  BadCityDefender: 26,
  BarbarianOnly: 27,
} as const;

export const ClassFlag = {
  terrainSpeed: 0,
  terrainDefense: 1,
  damageSlows: 2,
  occupiesCities: 3,
  unreachable: 6,
  zoneOfControl: 8,
  fortifies: 9,
  pillages: 10,
  attacksNonNative: 12,
} as const;
export const TerrainFlag = { noCities: 1, noZoneOfControl: 7, noFortify: 8 } as const;
export const ExtraFlag = { nativeTile: 0, onCityCentre: 3, naturalDefense: 9, noStackDeath: 10 } as const;
export const ExtraCause = { irrigation: 1 << 0, mine: 1 << 1, road: 1 << 2, base: 1 << 3, resource: 1 << 8 } as const;
export const REMOVED_BY_PILLAGE = 1;
export const RoadFlag = { needsBridge: 0, river: 2 } as const;
export const Genus = { greatWonder: 0, smallWonder: 1, improvement: 2, special: 3 } as const;
export const CombatBonus = { defenseMultiplier: 0, defenseDivider: 1, firepowerOne: 2 } as const;

export const OCEAN = 1;
export const AI_PLAYER_FLAG = 0;
export const BRIDGE_TECH_FLAG = 1;
export const GOLD_BUILDING_FLAG = 2;
export const FUTURE_TECH = 201;
export const NO_EXTRA = -1;

/** By the engine's number for them. */

export const CLAUSE_TYPES = [
  'tech',
  'gold',
  'map',
  'seamap',
  'city',
  'ceasefire',
  'peace',
  'alliance',
  'vision',
  'embassy',
] as const;
