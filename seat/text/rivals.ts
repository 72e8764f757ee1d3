import { counted } from '../../lib/counted.ts';
import type { Clause } from '../actions.ts';
import { type Point, stepsBetween } from '../directions.ts';
import type { Observation, Rival } from '../observation.ts';
import { firstOf, type Style } from './style.ts';
import { wounds } from './units.ts';
import { listed, oneLine, quote, section, words } from './words.ts';

const FOREIGN_UNITS_SHOWN = 20;
const FOREIGN_CITIES_SHOWN = 8;
const MUTUAL = new Set(['ceasefire', 'peace', 'alliance']);

function clauseText({ type, from, amount, tech, city }: Clause): string {
  if (MUTUAL.has(type)) return type;
  return words(from === 'me' ? 'you give' : 'they give', type, String(amount ?? tech ?? city ?? ''));
}

function rivalText(rival: Rival, known: string[]): string {
  const { offer } = rival;
  const lacking = (rival.techs ?? []).filter((tech) => !known.includes(tech));
  return words(
    rival.relation === 'no_contact' ? 'unmet' : rival.relation,
    rival.turnsLeft !== undefined && `for ${counted(rival.turnsLeft, 'turn')}`,
    rival.canNegotiate && 'can-negotiate',
    rival.embassy && 'embassy',
    rival.sharesVision && 'shares-vision',
    rival.government,
    lacking.length > 0 && `(knows ${lacking.join(', ')})`,
    offer &&
      `${offer.youAccepted ? words('has not answered your offer', offer.turn !== undefined && `of turn${offer.turn}`) : 'OFFERS'}: ${oneLine(offer.clauses.map(clauseText).join(', '))}`,
  );
}

export function standingsSection({ standings, rivals, seat, you }: Observation, { full }: Style): string {
  return section(
    'Standings',
    standings.map((row) => {
      const rival = rivals.find((each) => each.seat === row.seat);
      return words(
        `${row.rank === 0 ? 'DNF' : `${row.rank}.`} seat${row.seat} score${row.score} cities${row.cities}`,
        // A last observation stored in format 1 has neither.
        row.alive && row.units !== undefined && `units${row.units} gold${row.gold}`,
        full &&
          row.actions !== undefined &&
          `actions${row.actions} illegal${row.illegal} delegated${row.delegatedPct}%`,
        row.seat === seat && 'YOU',
        row.alive ? rival && rivalText(rival, you.research.known) : 'eliminated',
      );
    }),
  );
}

function nearestFirst<Thing extends Point>(things: Thing[], { cities, units, map }: Observation): Thing[] {
  const own = [...cities, ...units];
  return things
    .map((thing) => ({ thing, steps: Math.min(...own.map((place) => stepsBetween(place, thing, map.width))) }))
    .sort((a, b) => a.steps - b.steps)
    .map(({ thing }) => thing);
}

function bySeat<Thing extends { seat: number }>(text: (thing: Thing) => string): (things: Thing[]) => string[] {
  return (things) =>
    [...Map.groupBy(things, (thing) => thing.seat)].map(([seat, theirs]) =>
      listed(
        `seat${seat}`,
        [...Map.groupBy(theirs, text)].map(([entry, { length }]) => words(entry, length > 1 && `x${length}`)),
        '; ',
      ),
    );
}

export function foreignSections(observation: Observation, style: Style): string[] {
  const unitRows = bySeat<Observation['foreignUnits'][number]>((unit) =>
    words(
      style.full && String(unit.id),
      `${unit.type}@${style.locate(unit)}`,
      wounds(unit),
      unit.veteran > 0 && `veteran${unit.veteran}`,
      unit.fortified && 'fortified',
    ),
  );
  const cityRows = bySeat<Observation['foreignCities'][number]>((city) =>
    words(
      style.full && String(city.id),
      `${quote(city.name)}@${style.locate(city)} size${city.size}`,
      city.walls && 'walls',
      city.defended !== undefined && (city.defended ? 'defended' : 'EMPTY'),
      city.age > 0 && `(${counted(city.age, 'turn')} ago)`,
    ),
  );
  const units = nearestFirst(observation.foreignUnits, observation);
  const cities = nearestFirst(observation.foreignCities, observation);
  return [
    section('Foreign units in sight', firstOf(units, FOREIGN_UNITS_SHOWN, style, unitRows)),
    section('Foreign cities', firstOf(cities, FOREIGN_CITIES_SHOWN, style, cityRows)),
  ];
}
