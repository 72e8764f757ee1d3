import type { RelationChange, WorldEvent } from '../../match/turn-record.ts';
import { RELATIONS, type Relation } from '../../seat/relations.ts';
import { ExtraFlag } from '../freeciv/constants.ts';
import { hasBit } from '../freeciv/wire/fields.ts';
import type { Incoming, Info } from '../freeciv/wire/incoming.ts';
import type { City, World } from '../freeciv/world.ts';
import type { CityNames } from './seat/city-names.ts';

/** A treaty that runs out has no turns left. Cancelling one sets that count afresh, even for a war. */
function changeOf(from: Relation, to: Relation, turnsLeft: number): RelationChange {
  if (from === 'no_contact') return 'met';
  if (from === 'alliance') return 'broken';
  if (to === 'war') return turnsLeft > 0 ? 'broken' : 'lapsed';
  return from === 'armistice' && to === 'peace' ? 'lapsed' : 'agreed';
}

/** Notes what happens in the world, from the observer's packets as they arrive. */
export class EventRecorder {
  private readonly world: World;
  private events: WorldEvent[] = [];
  private readonly eliminations = new Map<number, number>();

  constructor(world: World) {
    this.world = world;
    world.watchers.push((packet) => this.record(packet));
  }

  eliminatedOn(seat: number): number | undefined {
    return this.eliminations.get(seat);
  }

  /** The events since the last call. */
  take(names: CityNames): WorldEvent[] {
    const { events } = this;
    this.events = [];
    return events.map((event) => ('city' in event ? { ...event, city: names.spell(event.city) } : event));
  }

  private record({ name, body }: Incoming): void {
    const { world } = this;
    const { turn } = world;
    if (name === 'UNIT_COMBAT_INFO') this.battle(body);
    else if (name === 'CITY_INFO') {
      const before = world.cities.get(body.id);
      if (!before) this.events.push({ turn, kind: 'city_founded', seat: body.owner, ...this.place(body) });
      else if (before.owner !== body.owner) this.capture(before, body.owner, false);
    } else if (name === 'CITY_REMOVE') {
      const city = world.cities.get(body.id);
      if (!city) return;
      const conqueror = world
        .unitsAt(city.tile)
        .find(({ owner }) => owner !== city.owner && world.relation(owner, city.owner) === 'war');
      if (conqueror) this.capture(city, conqueror.owner, true);
      else this.events.push({ turn, kind: 'city_vanished', seat: city.owner, ...this.place(city) });
    } else if (name === 'PLAYER_DIPLSTATE') this.pact(body);
    else if (name === 'PLAYER_INFO' && !body.alive && world.player(body.id).alive) {
      this.eliminations.set(body.id, turn);
      this.events.push({ turn, kind: 'eliminated', seat: body.id });
    }
  }

  /** The engine reports a change from both sides, and first from that of whoever cancelled the treaty. */
  private pact({ player, other, type, turnsLeft }: Info<'PLAYER_DIPLSTATE'>): void {
    const { world } = this;
    const [from, to] = [world.relation(other, player), RELATIONS[type]];
    if (player >= other || !to || to === from) return;
    const isFirstReport = world.relation(player, other) !== to;
    const how = changeOf(from, to, turnsLeft);
    const by = how === 'broken' ? { by: isFirstReport ? player : other } : {};
    this.events.push({ turn: world.turn, kind: 'relation', seats: [player, other], from, to, how, ...by });
  }

  private place({ name, size, tile }: City): { city: string; size: number; x: number; y: number } {
    return { city: name, size, ...this.world.tiles.point(tile) };
  }

  private capture(city: City, seat: number, destroyed: boolean): void {
    const peaceful = this.world.relation(seat, city.owner) !== 'war';
    this.events.push({
      turn: this.world.turn,
      kind: 'city_captured',
      seat,
      victim: city.owner,
      destroyed,
      peaceful,
      ...this.place(city),
    });
  }

  private battle(battle: Info<'UNIT_COMBAT_INFO'>): void {
    const { turn, units, rules, tiles } = this.world;
    const [attacker, defender] = [units.get(battle.attacker), units.get(battle.defender)];
    if (!attacker || !defender) return;
    const won = battle.defenderHp === 0;
    const names = { attacker: rules.typeOf(attacker).name, defender: rules.typeOf(defender).name };
    this.events.push({
      turn,
      kind: 'combat',
      seat: attacker.owner,
      victim: defender.owner,
      ...names,
      won,
      ...tiles.point(defender.tile),
    });

    // In the open, a whole stack falls with its defender.
    const sheltered =
      this.world.cityAt(defender.tile) ||
      rules.extras.some(({ id, flags }) => hasBit(flags, ExtraFlag.noStackDeath) && tiles.has(defender.tile, id));
    const fallen = won ? (sheltered ? [defender] : this.world.unitsAt(defender.tile)) : [attacker];
    const by = won ? attacker.owner : defender.owner;
    for (const unit of fallen)
      this.events.push({ turn, kind: 'unit_killed', seat: unit.owner, by, unit: rules.typeOf(unit).name });
  }
}
