import { counted } from '../../lib/counted.ts';
import { dollars } from '../../match/usage.ts';
import { ANCHOR } from '../../seat/seats.ts';
import type { HeadToHead } from './chances.ts';
import type { Estimate } from './estimates.ts';
import type { Leaderboard, LeaderboardEntry } from './leaderboard.ts';
import type { Style } from './style.ts';

const NONE = '–';

export const signed = (value: number): string =>
  Math.abs(value) < 0.005 ? '0.00' : `${value > 0 ? '+' : ''}${value.toFixed(2)}`;

/** Never rounds a doubt, or a rare event, away. */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}

export const chance = (share: number | null): string => percent(share && Math.min(share, 0.999));

export function intervalText({ interval }: Pick<Estimate, 'interval'>): string {
  if (!interval) return 'too few seeds';
  return interval[0] === 0 && interval[1] === 0 ? 'reference' : interval.map(signed).join(' to ');
}

export const estimateText = ({ value, interval }: Estimate, without = 'too few seeds for an interval'): string =>
  `${signed(value)} (${interval ? `95%: ${interval.map(signed).join(' to ')}` : without})`;

function marginText({ value, interval }: Estimate): string {
  const points = `${value >= 0.05 ? '+' : ''}${Math.abs(value) < 0.05 ? '0.0' : value.toFixed(1)}`;
  return interval && interval[1] > value ? `${points} ± ${(interval[1] - value).toFixed(1)}` : points;
}

export const chancesText = ({ ahead, level, behind }: HeadToHead): string =>
  `${percent(ahead)} ahead, ${percent(level)} level, ${percent(behind)} behind`;

/** Where some entries never met, a letter names the group. */
export const placeText = ({ entries }: Leaderboard, { group, place }: LeaderboardEntry): string =>
  entries.some((entry) => entry.group > 1) ? `${(group + 9).toString(36).toUpperCase()}${place}` : String(place);

export interface Column<Of = LeaderboardEntry> {
  title: string;
  meaning: string;
  text(of: Of): string;
}

/** The figures of an entry, for the terminal and the page alike. */
export const COLUMNS: readonly Column[] = [
  {
    title: 'Rating',
    meaning: "Strength by finishing order, on a log scale, less the reference's. A DNF counts as last.",
    text: ({ rating }) => signed(rating),
  },
  { title: '95% interval', meaning: 'Each seed counts as one piece of evidence.', text: intervalText },
  {
    title: 'Place',
    meaning: 'The places that it may truly have, at 95%.',
    text: ({ placeInterval }) => (placeInterval ? [...new Set(placeInterval)].join('–') : NONE),
  },
  {
    title: 'Margin',
    meaning: 'Points of score above the reference, with the 95% interval. A casualty or a DNF scores 0.',
    text: ({ margin }) => marginText(margin),
  },
  {
    title: 'Beats next',
    meaning: 'The chance of finishing ahead of the next entry in one match, ties aside.',
    text: ({ beatsNext }) => chance(beatsNext),
  },
  {
    title: 'Sure',
    meaning: 'How sure it is that this entry is stronger than the next.',
    text: ({ strongerThanNext }) => chance(strongerThanNext),
  },
  {
    title: 'No DNF',
    meaning: 'The rating with DNF seats left out.',
    text: ({ withoutDnf }) => (withoutDnf ? signed(withoutDnf.rating) : NONE),
  },
  { title: 'Matches', meaning: 'Matches with a result.', text: ({ matches }) => String(matches) },
  {
    title: 'Wins',
    meaning: 'First places, of its seats. A tie shares the win.',
    text: ({ winRate }) => percent(winRate),
  },
  {
    title: 'Score',
    meaning: 'The mean over the seats that it finished.',
    text: ({ meanScore }) => meanScore?.toFixed(1) ?? NONE,
  },
  { title: 'DNF', meaning: 'Seats lost to the deadline, or forfeited.', text: ({ dnfRate }) => percent(dnfRate) },
  {
    title: 'Outages',
    meaning: 'Seats lost to a provider outage, or withdrawn by the organiser.',
    text: ({ outages }) => String(outages),
  },
  {
    title: 'Lost turns',
    meaning: "Per match: turns with no move because the model's answers failed.",
    text: ({ lostTurns }) => (lostTurns > 0 && lostTurns < 0.1 ? '<0.1' : String(Number(lostTurns.toFixed(1)))),
  },
  {
    title: 'Illegal',
    meaning: 'Refused actions, of all that it sent.',
    text: ({ illegalShare }) => percent(illegalShare),
  },
  {
    title: 'Delegated',
    meaning: 'Unit-turns that the engine played for it.',
    text: ({ delegatedShare }) => percent(delegatedShare),
  },
  {
    title: 'Cost',
    meaning: 'Per match, as its drivers reported it. + leaves out a model with no prices.',
    text: ({ costUsd, costIsPartial }) => (costUsd === null ? NONE : `${dollars(costUsd)}${costIsPartial ? '+' : ''}`),
  },
];

export const STYLE_COLUMNS: readonly Column<Style>[] = [
  { title: 'Cities', meaning: 'Cities founded.', text: ({ citiesFounded }) => citiesFounded.toFixed(1) },
  { title: 'Techs', meaning: 'Technologies known at the end.', text: ({ technologies }) => technologies.toFixed(1) },
  { title: 'Attacks', meaning: 'Battles that it began.', text: ({ attacks }) => attacks.toFixed(1) },
  { title: 'Treaties broken', meaning: 'By declaring war.', text: ({ treatiesBroken }) => treatiesBroken.toFixed(2) },
  {
    title: 'Commonest refusals',
    meaning: 'Its illegal actions, by code.',
    text: ({ refusals }) =>
      refusals.map(({ code, count }) => `${code} ${Number(count.toPrecision(2))}`).join(', ') || NONE,
  },
];

export const suiteTitle = ({ name, revision }: { name: string; revision: number }): string =>
  `${name}, revision ${revision}`;

function zeroText(reference: string): string {
  if (reference === 'mean') return 'the mean of the entries that played first';
  return reference === ANCHOR ? "the engine's AI" : reference;
}

export function boardSummary({
  matches,
  seeds,
  voided,
  unfinished,
  reference,
  suite,
  experiments,
}: Leaderboard): string {
  const played = `${counted(matches, 'match', 'matches')} on ${counted(seeds, 'seed')}${unfinished ? ' so far' : ''}`;
  const voids = voided > 0 ? `, and ${voided} void` : '';
  const pooled = experiments.length > 1 ? `, from ${experiments.join(', ')}` : '';
  return `${played}${voids}${pooled}. A rating of 0 is ${zeroText(reference)}. Digest ${suite.digest.slice(0, 12)}.`;
}
