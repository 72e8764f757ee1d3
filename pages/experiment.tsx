import type { VNode } from 'preact';
import type { Leaderboard } from '../experiments/ratings/leaderboard.ts';
import { dollars } from '../match/usage.ts';
import type { Page } from './layout.tsx';
import { Board } from './leaderboard/index.tsx';
import { useLinks } from './links.ts';
import { MatchCard } from './list.tsx';
import { Card } from './parts.tsx';
import type { PublicExperiment, Summary } from './summary.ts';

function Gauge({ label, value, of, children }: { label: string; value: number; of: number; children: string }): VNode {
  return (
    <Card title={label}>
      <progress aria-label={label} value={value} max={of || 1} />
      <p>{children}</p>
    </Card>
  );
}

function Progress({ experiment: { status, capUsd } }: { experiment: PublicExperiment }): VNode {
  const { finished, planned, running, parked, voided, spentUsd, forecastUsd } = status;
  const matches = [
    `${finished} of ${planned} finished`,
    `${running} in play`,
    parked && `${parked} waiting for a provider`,
    voided && `${voided} void`,
  ];
  const money = [
    `${dollars(spentUsd)} spent`,
    capUsd === undefined ? 'no cap' : `capped at ${dollars(capUsd)}`,
    forecastUsd !== undefined &&
      `about ${dollars(forecastUsd)} in all${forecastUsd > (capUsd ?? Number.POSITIVE_INFINITY) ? ', which is over the cap' : ''}`,
  ];
  return (
    <div class="halves" id="progress">
      <Gauge label="Matches" value={finished} of={planned}>
        {matches.filter(Boolean).join(' · ')}
      </Gauge>
      <Gauge label="Spending" value={spentUsd} of={capUsd ?? forecastUsd ?? spentUsd}>
        {money.filter(Boolean).join(' · ')}
      </Gauge>
    </div>
  );
}

function AllMatches({ name }: { name: string }): VNode {
  return <a href={`${useLinks().list()}?experiment=${name}`}>All its matches</a>;
}

export function experimentPage(experiment: PublicExperiment, inPlay: Summary[], board: Leaderboard | undefined): Page {
  const { name, status } = experiment;
  const body = (
    <>
      <h1>
        Experiment {name} <span class={status.phase === 'Running' ? 'tag live' : 'tag'}>{status.phase}</span>
      </h1>
      <p class="dim" id="message">
        {status.message} · <AllMatches name={name} />
      </p>
      <Progress experiment={experiment} />
      <div id="in-play">
        {inPlay.length > 0 && <h2 class="part">In play</h2>}
        {inPlay.map((summary) => (
          <MatchCard summary={summary} />
        ))}
      </div>
      <h2 class="part" id="ratings">
        Ratings{status.phase !== 'Finished' && ' so far'}
      </h2>
      {board ? <Board board={board} /> : <p class="dim">They appear when the first match has finished.</p>}
    </>
  );
  return { title: `Experiment ${name}`, body, changes: status.phase !== 'Finished' };
}
