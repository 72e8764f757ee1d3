import { counted } from '../../lib/counted.ts';
import type { GovernmentForecast, Observation } from '../observation.ts';
import { citySection } from './cities.ts';
import { mapSection } from './map.ts';
import { attentionSection, chatSection, eventsSection, notesSection } from './news.ts';
import { orderSections } from './orders.ts';
import { foreignSections, standingsSection } from './rivals.ts';
import { sleepSection, standingOrdersSection } from './standing-orders.ts';
import { type Style, styleOf, type TextOptions } from './style.ts';
import { unitSections } from './units.ts';
import { inTurns, lines, listed, sentences, signed, words } from './words.ts';

const SITES_SHOWN = 5;
/** Past so many, what can be built and researched says enough. */
const KNOWN_LISTED = 20;

function state({ done, alive, turnOpen }: Observation): string {
  if (done) return 'The match is over';
  if (!alive) return 'You are eliminated';
  return turnOpen ? 'Your move' : 'Waiting for the other seats';
}

function forecastText(forecast: GovernmentForecast): string {
  const { government, income, bulbs, disorder, calmAtLuxury, unitsUnpaid, starving } = forecast;
  const cities = (count: number): string => counted(count, 'city', 'cities');
  const calm = calmAtLuxury !== undefined && `(none at luxury${calmAtLuxury})`;
  const figures = [
    `gold ${signed(income)}, bulbs ${signed(bulbs)}`,
    disorder > 0 && words(`${cities(disorder)} in disorder`, calm),
    unitsUnpaid > 0 && `${counted(unitsUnpaid, 'unit')} lost to upkeep`,
    starving > 0 && `${cities(starving)} starving`,
  ];
  return `Under ${government} you would have ${figures.filter(Boolean).join(', ')}`;
}

function heading(observation: Observation): string {
  const { turn, turns, seat, you } = observation;
  const { tax, luxury, science, max } = you.rates;
  const governments = you.governments.filter((government) => government !== you.government);
  return lines(
    `Turn ${Math.min(turn, turns)} of ${turns}. You are seat${seat}. ${state(observation)}.`,
    sentences(
      `Gold ${you.gold} (${signed(you.income)} a turn)`,
      `Rates tax${tax} luxury${luxury} science${science} (max${max})`,
      words(
        you.government,
        you.anarchyUntil !== undefined && `until turn ${you.anarchyUntil}`,
        you.nextGovernment && `and then ${you.nextGovernment}`,
        governments.length > 0 && `(can become ${governments.join(', ')})`,
      ),
    ),
    ...(you.forecasts ?? []).map(forecastText),
  );
}

/** Nothing is being researched, or only what the engine has just picked at random. */
export const awaitsResearch = ({ tech, goal, bulbs }: Observation['you']['research']): boolean =>
  tech === null || (goal === null && bulbs === 0);

function research({ you }: Observation, { full }: Style): string {
  const { tech, goal, bulbs, cost, perTurn, turns, known, options } = you.research;
  const choosing = full || awaitsResearch(you.research);
  const option = ({ tech, cost, unlocks }: (typeof options)[number]): string =>
    choosing ? words(`${tech} ${cost}`, unlocks.length > 0 && `(${unlocks.join(', ')})`) : tech;
  return lines(
    sentences(
      tech === null
        ? `Researching nothing (${signed(perTurn)} bulbs a turn)`
        : words(
            `Researching ${tech} ${bulbs}/${cost} (${signed(perTurn)} a turn)`,
            turns !== null && `done ${inTurns(turns)}`,
          ),
      goal !== null && goal !== tech && `Goal ${goal}`,
    ),
    listed('Can research', options.filter((each) => choosing || each.tech !== tech).map(option)),
    !full && known.length > KNOWN_LISTED
      ? `Known: ${known.length} technologies (names with detail=full)`
      : listed('Known', known),
  );
}

function sites({ sites }: Observation, { full, locate }: Style): string {
  const shown = full ? sites : sites.slice(0, SITES_SHOWN);
  return listed('City sites, best first', shown.map(locate), '; ');
}

/** The observation as a prompt. The brief form names what gives the rest. */
export function observationText(observation: Observation, options: TextOptions = {}): string {
  const style = styleOf(options);
  return lines(
    heading(observation),
    research(observation, style),
    sleepSection(observation, style),
    ...orderSections(observation, style),
    attentionSection(observation, style),
    eventsSection(observation, style),
    standingsSection(observation, style),
    citySection(observation, style),
    ...unitSections(observation, style),
    standingOrdersSection(observation, style),
    ...foreignSections(observation, style),
    options.map !== false && mapSection(observation, style),
    sites(observation, style),
    chatSection(observation, style),
    notesSection(observation),
    `More: ${style.full ? '' : 'observe(detail=full), '}map(x,y,radius), city(id), path(unit,x,y), rules(name)`,
  );
}
