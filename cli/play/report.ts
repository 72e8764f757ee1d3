import { counted } from '../../lib/counted.ts';
import type { Row, Scoreboard } from '../../match/scoreboard.ts';
import { costText, lostTurnsOf, usagesOf } from '../../match/usage.ts';
import { table } from '../terminal.ts';

function remarkOn(row: Row): string {
  const { dnf, dnfCause, dnfTurn, elimTurn } = row;
  const lostTurns = lostTurnsOf(row);
  const remarks = [
    dnf ? `DNF on turn ${dnfTurn}: ${dnfCause}` : elimTurn !== undefined && `eliminated on turn ${elimTurn}`,
    lostTurns > 0 && `${counted(lostTurns, 'turn')} lost to failures`,
  ];
  return remarks.filter(Boolean).join('; ');
}

/** Nothing unless a model with prices played. */
function costLines(rank: Row[]): string {
  const total = costText(rank.flatMap(usagesOf));
  if (!total) return '';
  const notes = [
    total.startsWith('~') && '~ includes estimates',
    total.endsWith('+') && '+ leaves out models with no prices',
  ];
  return `\n${[`Cost: ${total}`, ...notes].filter(Boolean).join('; ')}\n`;
}

export function standingsText({ match, scenario, turn, turns, ending, rank }: Scoreboard): string {
  const outcome = ending === 'conquest' ? `won by conquest on turn ${turn}` : counted(turns, 'turn');
  const costs = costLines(rank);
  const rows = rank.map((row) => [
    ...[row.rank || '-', row.seat, row.challenger, row.score, row.cities, row.units, row.gold],
    ...[row.actions, row.illegal, row.delegatedPct],
    ...(costs ? [costText(usagesOf(row)) ?? ''] : []),
    remarkOn(row),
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
    ...(costs ? ['cost'] : []),
    '',
  ];
  return `Match ${match}: ${scenario}, ${outcome}\n\n${table(heading, rows)}\n${costs}`;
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
