import { MatchArchive } from '../../experiments/archive.ts';
import { type SeedsForGap, seedsForGap, warningsOn } from '../../experiments/forecast/advice.ts';
import { type Forecast, forecastOf } from '../../experiments/forecast/forecast.ts';
import type { Range } from '../../experiments/forecast/range.ts';
import { type Planning, planExperiment, readHistory, reuseText } from '../../experiments/planning/history.ts';
import { teamLabel } from '../../experiments/planning/pairings.ts';
import { teamsOf } from '../../experiments/planning/plan.ts';
import { suiteTitle } from '../../experiments/ratings/wording.ts';
import { readExperiment } from '../../experiments/read.ts';
import { counted } from '../../lib/counted.ts';
import { loadScenarios } from '../../match/scenario-file.ts';
import { dollars } from '../../match/usage.ts';
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { printable, table } from '../terminal.ts';

const MATCHES_SHOWN = 12;

const rangeText = ({ low, expected, high }: Range, text: (value: number) => string): string =>
  high === 0 ? text(0) : `${text(expected)} (${text(low)} to ${text(high)})`;
const hoursText = (hours: number): string =>
  hours < 1 ? `${Math.ceil(hours * 60)} min` : `${hours.toFixed(hours < 10 ? 1 : 0)} h`;

function planText(planning: Planning, { players, costUsd, hours }: Forecast, power: SeedsForGap): string[] {
  const { suite, suiteDigest, pairings, matches } = planning.plan;
  const fresh = matches.filter(({ key }) => !planning.reused.has(key));
  const seatings = fresh
    .slice(0, MATCHES_SHOWN)
    .map(({ seed, seats }) => [seed, ...teamsOf(pairings, seats).map((team) => (team ? teamLabel(team) : ANCHOR))]);
  const hidden = fresh.length - seatings.length;
  const rows = players.map((one) => [
    one.player,
    one.playedBy,
    one.roles,
    one.services,
    one.costUsd ? rangeText(one.costUsd, dollars) : 'unknown',
    rangeText(one.hours, hoursText),
    one.playedBy === 'policy' ? '' : one.basis,
  ]);
  const heading = `Suite ${suiteTitle(suite)}: ${suite.scenario.id}, ${counted(suite.scenario.turns, 'turn')}, ${suite.turnMode}, ${suite.pairing}\nDigest ${suiteDigest}`;
  const size = `${counted(pairings.filter(({ former }) => !former).length, 'pairing')}, ${counted(suite.seeds.length, 'seed')}, ${reuseText(planning)}`;
  if (fresh.length === 0) return [heading, size];
  return [
    heading,
    table(['seed', ...SEATS.map((seat) => `seat ${seat}`)], seatings) +
      (hidden > 0 ? `\nand ${counted(hidden, 'more', 'more')}; --json lists them all` : ''),
    table(['player', 'played by', 'roles', 'services', 'cost', 'its own time', 'forecast from'], rows),
    [
      size,
      `The new ones should cost ${players.some((one) => !one.costUsd) ? 'at least ' : ''}${rangeText(costUsd, dollars)} and take ${rangeText(hours, hoursText)}.`,
      `To show a rating gap of ${power.gap} four times in five takes about ${counted(power.seeds, 'seed')}.`,
    ].join('\n'),
  ];
}

interface Flags {
  data: string;
  gap: number;
  json?: boolean;
  experiment?: string;
}

export async function plan(files: string[], flags: Flags): Promise<void> {
  const experiment = await readExperiment(files, flags.experiment);
  const archive = new MatchArchive(flags.data);
  const stored = await archive.matches();
  const planning = planExperiment(
    experiment,
    await loadScenarios(),
    await readHistory(archive, experiment.name, stored),
  );
  const forecast = await forecastOf(experiment, planning, stored, flags.data);
  const power = seedsForGap(flags.gap, planning, stored);
  const warnings = warningsOn(experiment, planning, forecast, stored);
  if (!flags.json) {
    console.log(
      [...planText(planning, forecast, power), ...warnings.map((text) => `Warning: ${printable(text)}`)].join('\n\n'),
    );
    return;
  }
  const { plan, reused } = planning;
  const calls = (bound: 'least' | 'most'): number =>
    forecast.players.reduce((sum, one) => sum + one.modelCalls[bound], 0);
  console.log(
    JSON.stringify({
      ...plan,
      matches: plan.matches.map((match) => ({ ...match, reused: reused.has(match.key) })),
      reused: reused.size,
      new: plan.matches.length - reused.size,
      ...forecast,
      modelCalls: { least: calls('least'), most: calls('most') },
      seedsForGap: power,
      warnings,
    }),
  );
}
