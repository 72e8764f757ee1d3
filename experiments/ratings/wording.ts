import { counted } from '../../lib/counted.ts';
import { dollars } from '../../match/usage.ts';
import type { Leaderboard, LeaderboardEntry } from './leaderboard.ts';
import type { Strength } from './strengths.ts';

const NONE = '–';

export const signed = (value: number): string =>
  Math.abs(value) < 0.005 ? '0.00' : `${value > 0 ? '+' : ''}${value.toFixed(2)}`;

/** Never rounds a doubt, or a rare event, away. */
function percent(share: number | null): string {
  if (share === null) return NONE;
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}

const chance = (share: number | null): string => percent(share && Math.min(share, 0.999));

export function intervalText({ interval }: Strength): string {
  if (!interval) return 'too few seeds';
  return interval[0] === interval[1] ? 'reference' : interval.map(signed).join(' to ');
}

export interface Column {
  title: string;
  meaning: string;
  text(entry: LeaderboardEntry): string;
}

/** The figures of an entry, for the terminal and the page alike. */
export const COLUMNS: readonly Column[] = [
  {
    title: 'Rating',
    meaning: 'Log-odds of finishing ahead of the reference. A DNF counts as last.',
    text: ({ rating }) => signed(rating),
  },
  { title: '95% interval', meaning: 'Each seed counts as one piece of evidence.', text: intervalText },
  {
    title: 'Beats next',
    meaning: 'The chance of finishing ahead of the next entry in one match.',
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
    meaning: 'Matches made void by an outage that it reported.',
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

export const suiteTitle = ({ name, revision }: { name: string; revision: number }): string =>
  `${name}, revision ${revision}`;

export function boardSummary({ matches, seeds, voided, reference, suite }: Leaderboard): string {
  const voids = voided > 0 ? `, and ${voided} void` : '';
  const zero = reference === 'mean' ? 'the mean of the entries' : "the engine's AI";
  return `${counted(matches, 'match', 'matches')} on ${counted(seeds, 'seed')}${voids}. A rating of 0 is ${zero}. Digest ${suite.digest.slice(0, 12)}.`;
}
