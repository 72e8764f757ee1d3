import type { ActionInput } from '../../../seat/actions.ts';
import type { Situation } from '../situation.ts';
import { best } from './best.ts';

/** Each can be researched once those before it are known. After them the cheapest is best: all score alike. */
export const RESEARCH = [
  'Alphabet',
  'Code of Laws',
  'Ceremonial Burial',
  'Monarchy',
  'Pottery',
  'Bronze Working',
  'Warrior Code',
];
/** It ends despotism's tile penalty, and keeps soldiers free and citizens content. */
const GOVERNMENT = 'Monarchy';
const RESERVE_TURNS = 5;

export function govern(situation: Situation): ActionInput[] {
  return [...research(situation), ...revolt(situation), ...setRates(situation)];
}

function research({ seen }: Situation): ActionInput[] {
  const { tech: current, options, bulbs, perTurn } = seen.you.research;
  const planned = RESEARCH.find((name) => options.some(({ tech }) => tech === name));
  const tech = planned ?? best(options, ({ cost }) => 1 / cost)?.tech;
  // Changing the technology loses the bulbs gathered.
  const free = current === null || (bulbs === 0 && perTurn === 0);
  return tech && tech !== current && free ? [{ type: 'research', tech }] : [];
}

export function revolt({ seen: { you } }: Situation): ActionInput[] {
  const due = you.governments.includes(GOVERNMENT) && you.government !== GOVERNMENT && you.anarchyUntil === undefined;
  return due ? [{ type: 'set_government', government: GOVERNMENT }] : [];
}

/** All the science that the government allows and the treasury can bear. */
export function setRates({ seen: { you } }: Situation): ActionInput[] {
  const { rates, gold, income } = you;
  if (you.government === 'Anarchy') return [];
  const change = gold + RESERVE_TURNS * income < 0 ? -10 : income > 2 ? 10 : 0;
  const science = Math.max(100 - rates.max, Math.min(rates.max, rates.science + change));
  return science === rates.science ? [] : [{ type: 'set_rates', science, tax: 100 - science, luxury: 0 }];
}
