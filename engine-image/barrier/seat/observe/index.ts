import type { Observation } from '../../../../seat/observation.ts';
import type { SeatWorld } from '../action-context.ts';
import { attention } from './attention.ts';
import { foreignCities, ownCities } from './cities.ts';
import { describeEmpire, describeRivals } from './empire.ts';
import { describeMap } from './map.ts';
import { citySites } from './sites.ts';
import { foreignUnits, ownUnits } from './units.ts';

export type WorldObservation = Pick<
  Observation,
  'year' | 'you' | 'units' | 'cities' | 'foreignUnits' | 'foreignCities' | 'rivals' | 'map' | 'sites' | 'attention'
>;

/** The part of an observation that comes from the engine: a function of one seat's mirror alone. */
export function observeWorld(seatWorld: SeatWorld): WorldObservation {
  const { world } = seatWorld;
  const { alive } = world.player();
  const seen = {
    year: world.game.year,
    you: describeEmpire(world),
    units: alive ? ownUnits(world) : [],
    cities: alive ? ownCities(seatWorld) : [],
    foreignUnits: foreignUnits(world),
    foreignCities: foreignCities(seatWorld),
    rivals: describeRivals(world),
    map: describeMap(world),
    sites: alive ? citySites(world) : [],
  };
  return { ...seen, attention: alive ? attention(world, seen) : [] };
}
