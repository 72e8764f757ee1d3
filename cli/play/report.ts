import type { Row, Scoreboard } from '../../match/scoreboard.ts';
import { table } from '../terminal.ts';

function remarkOn({ dnf, dnfCause, dnfTurn, elimTurn }: Row): string {
  if (dnf) return `DNF on turn ${dnfTurn}: ${dnfCause}`;
  return elimTurn === undefined ? '' : `eliminated on turn ${elimTurn}`;
}

export function standingsText({ match, scenario, turn, turns, ending, rank }: Scoreboard): string {
  const outcome = ending === 'conquest' ? `won by conquest on turn ${turn}` : `${turns} turns`;
  const rows = rank.map((row) => [
    ...[row.rank || '-', row.seat, row.challenger, row.score, row.cities, row.units, row.gold],
    ...[row.actions, row.illegal, row.delegatedPct, remarkOn(row)],
  ]);
  const heading = [
    'rank',
    'seat',
    'challenger',
    'score',
    'cities',
    'units',
    'gold',
    'actions',
    'illegal',
    'delegated %',
    '',
  ];
  return `Match ${match}: ${scenario}, ${outcome}\n\n${table(heading, rows)}\n`;
}

export function progressText({ phase, turn, turns, rank, waiting, outage }: Scoreboard): string {
  const nameOf = (seat: number): string => rank.find((row) => row.seat === seat)?.challenger ?? '';
  const [leader, second] = rank;
  const slowest = waiting.find(({ seconds }) => seconds >= 2);
  const parts = [
    `turn ${turn} of ${turns}`,
    phase === 'Recovering' && 'recovering',
    leader?.rank === 1 && second?.rank !== 1 && `${leader.challenger} leads with ${leader.score}`,
    outage.length > 0 && `provider outage for ${outage.map(nameOf).join(', ')}`,
    slowest && `waiting ${slowest.seconds} s for ${waiting.map(({ seat }) => nameOf(seat)).join(', ')}`,
  ];
  return parts.filter(Boolean).join(' · ');
}
