import { RELATIONS, type Relation } from '../../seat/relations.ts';
import { SEATS } from '../../seat/seats.ts';
import type { PacketListener } from './connection.ts';
import { AI_PLAYER_FLAG, Kind } from './constants.ts';
import { Meetings } from './meetings.ts';
import { entry, type Ruleset, type Terrain } from './ruleset.ts';
import { Tiles } from './tiles.ts';
import { hasBit, type Production } from './wire/fields.ts';
import type { Incoming, Info } from './wire/incoming.ts';

/** As their owner, or the observer, knows them. */
export type FullUnit = Info<'UNIT_INFO'>;
export type FullCity = Info<'CITY_INFO'>;
export type Unit = FullUnit | Info<'UNIT_SHORT_INFO'>;
export type City = FullCity | Info<'CITY_SHORT_INFO'>;
export type EnginePlayer = Info<'PLAYER_INFO'>;

const KNOWN = '2';
const RESEARCHABLE = '1';
const ON_THE_MAP = 0;
const NO_UNITS: readonly Unit[] = [];

/**
 * A mirror: the world as one connection knows it, built from the packets that the engine sent it and nothing else.
 * A seat is answered from its own mirror alone, so its fog of war is the engine's.
 */
export class World {
  readonly rules: Ruleset;
  /** The seat whose knowledge this is; -1 for the observer. */
  readonly me: number;
  tiles = new Tiles(0, 0);
  readonly units = new Map<number, Unit>();
  readonly cities = new Map<number, City>();
  /** By seat; a rival's only through an embassy. */
  readonly research = new Map<number, Info<'RESEARCH_INFO'>>();
  /** By city, the partner of each trade route. */
  readonly tradePartners = new Map<number, number[]>();
  /** The cities that finished an item and went on to one that neither their queue nor their seat named. */
  readonly unchosenProduction = new Set<number>();
  readonly meetings = new Meetings();
  /** Told of each packet before it is applied, so that they can see what changes. */
  readonly watchers: PacketListener[] = [];
  /** When set, later packets are ignored. */
  frozen = false;
  over = false;
  /** Rises with each packet, so that what is derived from the mirror can be kept until then. */
  version = 0;
  /** Where the seat's first unit appeared. */
  home: number | undefined;
  private gameInfo: Info<'GAME_INFO'> | undefined;
  private readonly players: EnginePlayer[] = [];
  private readonly diplomacy = new Map<string, Info<'PLAYER_DIPLSTATE'>>();
  private stacks: Map<number, Unit[]> | undefined;
  private citiesByTile: Map<number, City> | undefined;

  constructor(rules: Ruleset, seat: number | null) {
    this.rules = rules;
    this.me = seat ?? -1;
  }

  /** A copy whose units, cities, players and relations can change without changing this one. It shares the map. */
  copy(): World {
    const { units, cities, players, diplomacy } = this;
    return Object.assign(new World(this.rules, this.me), this, {
      units: new Map(units),
      cities: new Map(cities),
      players: [...players],
      diplomacy: new Map(diplomacy),
      unchosenProduction: new Set(this.unchosenProduction),
      watchers: [],
    });
  }

  get game(): Info<'GAME_INFO'> {
    if (!this.gameInfo) throw new Error('the game has not started');
    return this.gameInfo;
  }

  get turn(): number {
    return this.gameInfo?.turn ?? 0;
  }

  player(seat = this.me): EnginePlayer {
    return entry(this.players, seat);
  }

  isAi(seat = this.me): boolean {
    return hasBit(this.player(seat).flags, AI_PLAYER_FLAG);
  }

  livingSeats(): number[] {
    return SEATS.filter((seat) => this.player(seat).alive);
  }

  /** Only a seat's own relations are true: the engine reports those it may not know as war. */
  pact(other: number, seat = this.me): Info<'PLAYER_DIPLSTATE'> | undefined {
    return this.diplomacy.get(`${seat} ${other}`);
  }

  relation(other: number, seat = this.me): Relation {
    return RELATIONS[this.pact(other, seat)?.type ?? -1] ?? 'no_contact';
  }

  isFriend(seat: number): boolean {
    return seat === this.me || this.relation(seat) === 'alliance';
  }

  knows(tech: number, seat = this.me): boolean {
    return this.research.get(seat)?.inventions[tech] === KNOWN;
  }

  canResearch(tech: number): boolean {
    return this.research.get(this.me)?.inventions[tech] === RESEARCHABLE;
  }

  /** In order of id. */
  unitsOf(seat = this.me): FullUnit[] {
    return [...this.units.values()]
      .filter((unit): unit is FullUnit => unit.owner === seat && 'movesLeft' in unit)
      .sort(byId);
  }

  citiesOf(seat = this.me): FullCity[] {
    return [...this.cities.values()]
      .filter((city): city is FullCity => city.owner === seat && 'surplus' in city)
      .sort(byId);
  }

  ownUnit(id: number): FullUnit | undefined {
    const unit = this.units.get(id);
    return unit?.owner === this.me && 'movesLeft' in unit ? unit : undefined;
  }

  ownCity(id: number): FullCity | undefined {
    const city = this.cities.get(id);
    return city?.owner === this.me && 'surplus' in city ? city : undefined;
  }

  unitsAt(tile: number): readonly Unit[] {
    this.stacks ??= Map.groupBy(this.units.values(), (unit) => unit.tile);
    return this.stacks.get(tile) ?? NO_UNITS;
  }

  cityAt(tile: number): City | undefined {
    this.citiesByTile ??= new Map(this.cities.values().map((city) => [city.tile, city]));
    return this.citiesByTile.get(tile);
  }

  ownCityAt(tile: number): FullCity | undefined {
    return this.ownCity(this.cityAt(tile)?.id ?? -1);
  }

  /** Undefined for an unexplored tile. */
  terrainAt(tile: number): Terrain | undefined {
    return this.rules.terrains[this.tiles.terrain[tile] ?? -1];
  }

  apply(packet: Incoming, solicited: boolean): void {
    if (this.frozen) return;
    for (const watcher of this.watchers) watcher(packet, solicited);
    const { name, body } = packet;
    this.version++;
    switch (name) {
      case 'TILE_INFO':
        this.tiles.apply(body, this.turn, this.rules.resourceOutputs);
        break;
      case 'UNIT_INFO':
      case 'UNIT_SHORT_INFO':
        if (body.owner === this.me) this.home ??= body.tile;
        // A packet with another purpose lists a unit inside an investigated city, which is not in sight.
        if (name === 'UNIT_INFO' || body.purpose === ON_THE_MAP) this.units.set(body.id, body);
        this.stacks = undefined;
        break;
      case 'UNIT_REMOVE':
        this.units.delete(body.id);
        this.stacks = undefined;
        break;
      case 'CITY_INFO':
      case 'CITY_SHORT_INFO':
        if (name === 'CITY_INFO') this.noteWhoChose(body, solicited);
        // A foreign city's full details come once, from an investigation, and would go stale here.
        if (name === 'CITY_SHORT_INFO' || body.owner === this.me || this.me < 0) this.cities.set(body.id, body);
        this.citiesByTile = undefined;
        break;
      case 'CITY_REMOVE':
        this.cities.delete(body.id);
        this.tradePartners.delete(body.id);
        this.citiesByTile = undefined;
        break;
      case 'TRADEROUTE_INFO':
        this.tradePartners.set(
          body.city,
          Object.assign(this.tradePartners.get(body.city) ?? [], { [body.index]: body.partner }),
        );
        break;
      case 'PLAYER_INFO':
        if (body.id === this.me && !body.alive && this.players[body.id]?.alive) this.frozen = true;
        this.players[body.id] = body;
        break;
      case 'PLAYER_DIPLSTATE':
        this.diplomacy.set(`${body.player} ${body.other}`, body);
        break;
      case 'RESEARCH_INFO':
        this.research.set(body.id, body);
        break;
      case 'UNKNOWN_RESEARCH':
        this.research.delete(body.id);
        break;
      case 'GAME_INFO':
        this.gameInfo = body;
        break;
      case 'MAP_INFO':
        if (body.width * body.height !== this.tiles.count) this.tiles = new Tiles(body.width, body.height);
        break;
      case 'ENDGAME_REPORT':
        // The engine shows everyone the whole map right after this.
        this.over = true;
        this.frozen = true;
        break;
      default:
        this.meetings.apply(packet, this.turn);
    }
  }

  private noteWhoChose(city: FullCity, solicited: boolean): void {
    const before = this.ownCity(city.id);
    if (!before) return;
    if (city.turnLastBuilt > before.turnLastBuilt) this.unchosenProduction.add(city.id);
    const isCurrent = ({ kind, value }: Production): boolean =>
      kind === city.productionKind && value === city.productionValue;
    // The engine replaces a queued unit that has become obsolete.
    const mayBeCurrent = (item: Production): boolean =>
      isCurrent(item) || (item.kind === Kind.unitType && item.kind === city.productionKind);
    const chosen = solicited
      ? !isCurrent({ kind: before.productionKind, value: before.productionValue }) || city.worklist.length > 0
      : city.worklist.length < before.worklist.length && before.worklist.some(mayBeCurrent);
    if (chosen) this.unchosenProduction.delete(city.id);
  }
}

export const byId = (a: { id: number }, b: { id: number }): number => a.id - b.id;
