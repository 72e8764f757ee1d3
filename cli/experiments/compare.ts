import { MatchArchive } from '../../experiments/archive.ts';
import { type Comparison, compare as compareEntries } from '../../experiments/ratings/compare.ts';
import { chance, chancesText, estimateText } from '../../experiments/ratings/wording.ts';
import { counted } from '../../lib/counted.ts';
import { printable } from '../terminal.ts';

function comparisonLines({
  a,
  b,
  differsIn,
  seeds,
  margin,
  rank,
  rating,
  stronger,
  chances,
  record,
}: Comparison): string[] {
  const named = ({ label, suite }: Comparison['a']): string => (rating ? label : `${label} in ${suite.name}`);
  return [
    `${named(a)} against ${named(b)}, on ${counted(seeds, 'shared seed')}`,
    differsIn.length > 0 && `The suites differ in ${differsIn.join(', ')}, for every seat.`,
    `Score:     ${estimateText(margin)}`,
    seeds > 0 && `Mean rank: ${estimateText(rank)}; lower is better`,
    rating &&
      `Rating:    ${estimateText(rating)}${stronger == null ? '' : `; ${chance(stronger)} sure that ${a.label} is the stronger`}`,
    chances && `One match: ${chancesText(chances)}, by the model`,
    record && `Record:    ${record.ahead} ahead, ${record.level} level, ${record.behind} behind`,
  ].filter((line) => typeof line === 'string');
}

export async function compare(
  a: string,
  b: string,
  flags: { data: string; suite?: string; json?: boolean },
): Promise<void> {
  const comparison = await compareEntries(new MatchArchive(flags.data), [a, b], flags.suite);
  console.log(flags.json ? JSON.stringify(comparison) : comparisonLines(comparison).map(printable).join('\n'));
}
