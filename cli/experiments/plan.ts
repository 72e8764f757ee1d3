import { estimate, type PlayerEstimate } from '../../experiments/planning/estimate.ts';
import { planExperiment } from '../../experiments/planning/history.ts';
import { teamLabel } from '../../experiments/planning/pairings.ts';
import { type Plan, teamsOf } from '../../experiments/planning/plan.ts';
import { FEWEST_SEEDS } from '../../experiments/ratings/estimates.ts';
import { suiteTitle } from '../../experiments/ratings/wording.ts';
import { readExperiment } from '../../experiments/read.ts';
import { counted } from '../../lib/counted.ts';
import { loadScenarios } from '../../match/scenario-file.ts';
import { ANCHOR, SEATS } from '../../seat/seats.ts';
import { table } from '../terminal.ts';

const MATCHES_SHOWN = 36;

type Calls = PlayerEstimate['modelCalls'];

const callsText = ({ least, most }: Calls): string =>
  most === 0 ? 'none' : `${least.toLocaleString('en')} to ${most.toLocaleString('en')}`;

function planText({ suite, suiteDigest, pairings, matches }: Plan, players: PlayerEstimate[], calls: Calls): string {
  const seatings = matches
    .slice(0, MATCHES_SHOWN)
    .map(({ seed, seats }) => [seed, ...teamsOf(pairings, seats).map((team) => (team ? teamLabel(team) : ANCHOR))]);
  const hidden = matches.length - seatings.length;
  const paragraphs = [
    `Suite ${suiteTitle(suite)}: ${suite.scenario.id}, ${counted(suite.scenario.turns, 'turn')}, ${suite.pairing}\nDigest ${suiteDigest}`,
    table(['seed', ...SEATS.map((seat) => `seat ${seat}`)], seatings) +
      (hidden > 0 ? `\nand ${counted(hidden, 'more', 'more')}; --json lists them all` : ''),
    table(
      ['player', 'played by', 'roles', 'services', 'model calls'],
      players.map(({ player, playedBy, roles, services, modelCalls }) => [
        player,
        playedBy,
        roles,
        services,
        callsText(modelCalls),
      ]),
    ),
    `${counted(pairings.length, 'pairing')}, ${counted(suite.seeds.length, 'seed')}, ${counted(matches.length, 'match', 'matches')}. Estimated model calls: ${callsText(calls)}.`,
    suite.seeds.length < FEWEST_SEEDS && `The ratings will have no intervals: those take ${FEWEST_SEEDS} seeds.`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

export async function plan(files: string[], flags: { json?: boolean; experiment?: string }): Promise<void> {
  const experiment = await readExperiment(files, flags.experiment);
  const { plan: planned } = planExperiment(experiment, await loadScenarios());
  const players = estimate(experiment, planned);
  const total = (bound: keyof Calls): number => players.reduce((sum, { modelCalls }) => sum + modelCalls[bound], 0);
  const modelCalls = { least: total('least'), most: total('most') };
  console.log(
    flags.json ? JSON.stringify({ ...planned, players, modelCalls }) : planText(planned, players, modelCalls),
  );
}
