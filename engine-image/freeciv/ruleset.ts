import { ExtraCause, Kind, UNIT_FLAGS } from './constants.ts';
import { hasBit, type Requirement } from './wire/fields.ts';
import type { Incoming, Info } from './wire/incoming.ts';

export type UnitType = Info<'RULESET_UNIT'>;
export type UnitClass = Info<'RULESET_UNIT_CLASS'>;
export type Building = Info<'RULESET_BUILDING'>;
export type Tech = Info<'RULESET_TECH'>;
export type Government = Info<'RULESET_GOVERNMENT'>;
export type Terrain = Info<'RULESET_TERRAIN'>;
export type Extra = Info<'RULESET_EXTRA'>;
type Effect = Pick<Info<'RULESET_EFFECT'>, 'value' | 'needs'>;
export type Road = Info<'RULESET_ROAD'> & { extra: Extra };

type ClassicFlag =
  'Cities' | 'AddToCity' | 'TradeRoute' | 'HelpWonder' | 'Nuclear' | 'Paratroopers' | 'Marines' | 'Unbribable';
export type UnitFlag = keyof typeof UNIT_FLAGS | ClassicFlag;

/** Looks up an id that came from the engine, and throws if the table lacks it. */
export function entry<Item>(table: readonly Item[], id: number): Item {
  const item = table[id];
  if (item === undefined) throw new RangeError(`the ruleset has no entry ${id} of that kind`);
  return item;
}

/** The running game's rules. Each list is indexed by the engine's id. */
export class Ruleset {
  readonly units: UnitType[] = [];
  readonly unitClasses: UnitClass[] = [];
  readonly buildings: Building[] = [];
  /** There is no entry 0: that id is "None", which everyone knows. */
  readonly techs: Tech[] = [];
  readonly governments: Government[] = [];
  readonly terrains: Terrain[] = [];
  readonly extras: Extra[] = [];
  readonly resourceOutputs: number[][] = [];
  readonly combatBonuses: Info<'RULESET_UNIT_BONUS'>[] = [];
  /** By type of effect. */
  readonly effects: Effect[][] = [];
  readonly nations = new Map<string, number>();
  readonly unitFlags = new Map<string, number>(Object.entries(UNIT_FLAGS));
  readonly classFlags = new Map<string, number>();
  veterans: Pick<UnitType, 'veteranPower' | 'veteranMoves'> = { veteranPower: [], veteranMoves: [] };
  /** `fragments` make up one move. */
  movement = { fragments: 1, roughCost: 1, reclaimPct: 0, channelPct: 0 };
  private readonly roadInfos: Info<'RULESET_ROAD'>[] = [];
  private joinedRoads: Road[] | undefined;
  private readonly narrowedEffects = new Map<number, Effect[]>();

  apply({ name, body }: Incoming): void {
    if (name === 'RULESET_NATION') this.nations.set(body.name, body.id);
    else if (name === 'RULESET_UNIT') this.units[body.id] = body;
    else if (name === 'RULESET_UNIT_CLASS') this.unitClasses[body.id] = body;
    else if (name === 'RULESET_BUILDING') this.buildings[body.id] = body;
    else if (name === 'RULESET_TECH') this.techs[body.id] = body;
    else if (name === 'RULESET_GOVERNMENT') this.governments[body.id] = body;
    else if (name === 'RULESET_TERRAIN') this.terrains[body.id] = body;
    else if (name === 'RULESET_EXTRA') this.extras[body.id] = body;
    else if (name === 'RULESET_ROAD') this.roadInfos[body.id] = body;
    else if (name === 'RULESET_RESOURCE') this.resourceOutputs[body.id] = body.output;
    else if (name === 'RULESET_UNIT_BONUS') this.combatBonuses.push(body);
    else if (name === 'RULESET_EFFECT') this.effects[body.type] = [...(this.effects[body.type] ?? []), body];
    else if (name === 'RULESET_UNIT_FLAG') this.unitFlags.set(body.name, body.id);
    else if (name === 'RULESET_UNIT_CLASS_FLAG') this.classFlags.set(body.name, body.id);
    else if (name === 'RULESET_GAME') this.veterans = body;
    else if (name === 'RULESET_TERRAIN_CONTROL') this.movement = body;
  }

  /** Roads, railroads and rivers. */
  get roads(): Road[] {
    // The engine numbers roads by their order among the extras.
    this.joinedRoads ??= this.extras
      .filter(({ causes }) => causes & ExtraCause.road)
      .map((extra, id) => ({ ...entry(this.roadInfos, id), extra }));
    return this.joinedRoads;
  }

  /**
   * The effects of a type that this government and output allow, each with the needs that remain. Most effects are for
   * one government or output, and a forecast asks about every tile of every city.
   */
  effectsUnder(government: number, type: number, output = -1): Effect[] {
    // Each of the three is one byte on the wire.
    const key = (government << 16) | (type << 8) | (output & 0xff);
    return (
      this.narrowedEffects.get(key) ?? this.narrowedEffects.getOrInsert(key, this.narrow(government, type, output))
    );
  }

  typeOf(unit: { type: number }): UnitType {
    return entry(this.units, unit.type);
  }

  has(type: UnitType, flag: UnitFlag): boolean {
    return hasBit(type.flags, this.unitFlags.get(flag) ?? -1);
  }

  classHas(type: UnitType, flag: number): boolean {
    return hasBit(entry(this.unitClasses, type.unitClass).flags, flag);
  }

  /** The veteran levels of a unit type, with each one's bonuses. */
  veteransOf(type: UnitType): Ruleset['veterans'] {
    return type.veteranLevels > 0 ? type : this.veterans;
  }

  private narrow(government: number, type: number, output: number): Effect[] {
    const known: Record<number, number> = { [Kind.government]: government, [Kind.output]: output };
    const mayHold = ({ kind, value, present }: Requirement): boolean =>
      !(kind in known) || (known[kind] === value) === present;
    return (this.effects[type] ?? [])
      .filter(({ needs }) => needs.every(mayHold))
      .map(({ value, needs }) => ({ value, needs: needs.filter(({ kind }) => !(kind in known)) }));
  }
}
