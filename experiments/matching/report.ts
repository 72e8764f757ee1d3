import { counted } from '../../lib/counted.ts';
import type { ExperimentSpec } from '../schema.ts';
import type { ExperimentPhase, ExperimentStatus } from '../status.ts';
import type { Decision } from './decision.ts';

interface Circumstances {
  spec: ExperimentSpec;
  planned: number;
  suiteDigest: string | undefined;
  needs: ReadonlyMap<string, number>;
  /** What is wrong with the spec, or in the way just now. */
  trouble: string | undefined;
  /** What the stopping rule has settled. */
  verdict?: string | undefined;
}

function phaseOf({ halt, progress, start }: Decision): ExperimentPhase {
  if (halt !== 'Invalid' && progress.running + progress.parked + progress.pending.length === 0) return 'Finished';
  return halt ?? (progress.running + start.length > 0 ? 'Running' : 'Waiting');
}

function remarkOn(
  phase: ExperimentPhase,
  { progress, waitingFor, outages, parkedOn }: Decision,
  { spec, needs, trouble }: Circumstances,
): string | undefined {
  if (phase === 'Finished') {
    if (progress.damage[0])
      return `${progress.damage[0]}; restore the file, or remove its folder to play that match again`;
    return progress.abandoned > 0 ? `${progress.abandoned} stayed void; raise replays to try them again` : undefined;
  }
  if (phase === 'Paused') return 'set paused to false to go on';
  if (phase === 'Capped') {
    return `$${progress.spentUsd.toFixed(2)} of $${spec.spendingCapUsd} is spent; raise spendingCapUsd to go on`;
  }
  const names = [...waitingFor].sort().map((player) => `${player} (${needs.get(player) ?? 1} in all)`);
  const remarks = [
    trouble ?? (names.length > 0 && `waiting for services of ${names.join(', ')}`),
    outages.size > 0 && `sitting out a provider outage of ${[...outages].sort().join(', ')}`,
    parkedOn.size > 0 &&
      `${counted(progress.parked, 'match is', 'matches are')} parked until it ends, or until you take that player off the roster`,
  ];
  return remarks.filter(Boolean).join('; ');
}

export function statusOf(decision: Decision, circumstances: Circumstances): ExperimentStatus {
  const { planned, suiteDigest, needs } = circumstances;
  const { finished, voided, abandoned, spentUsd, running, parked, matchUsd, committedUsd, pending } = decision.progress;
  const phase = phaseOf(decision);
  const remark = remarkOn(phase, decision, circumstances);
  const tally = phase === 'Invalid' ? undefined : `${finished} of ${planned} matches finished`;

  const atRest = phase === 'Finished' || (decision.halt && decision.pause.length + decision.recall.length === 0);
  const counts = new Map(needs);
  for (const [player, { length }] of Map.groupBy(decision.inPlay, (name) => name)) {
    counts.set(player, Math.max(length, counts.get(player) ?? 0));
  }
  return {
    phase,
    message: [tally, circumstances.verdict, remark].filter(Boolean).join('; '),
    ...(suiteDigest && { suiteDigest }),
    planned,
    finished,
    running: running + decision.start.length,
    parked,
    voided,
    abandoned,
    spentUsd: Math.round(spentUsd * 100) / 100,
    ...(matchUsd > 0 && { forecastUsd: Math.round(100 * (committedUsd + pending.length * matchUsd)) / 100 }),
    waitingFor: [...decision.waitingFor].sort(),
    servicesNeeded: atRest ? [] : [...counts].map(([player, count]) => ({ player, count })),
  };
}
