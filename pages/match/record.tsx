import type { VNode } from 'preact';
import { counted } from '../../lib/counted.ts';
import type { Recap, RecapSeat, Stint } from '../../match/recap/format.ts';
import { costText } from '../../match/usage.ts';
import type { PlayerRecord, Usage } from '../../seat/report.ts';
import { isAnchor, ROLES, type Role } from '../../seat/seats.ts';
import { useLinks } from '../links.ts';
import { Card, Fact, figure, SeatName } from '../parts.tsx';

const ISOLATION = {
  namespace: 'in its own namespace',
  sandbox: 'in a sandbox',
  process: 'in its own process',
  external: 'outside meerkat',
};

const span = ({ from, to }: Stint): string => (from === to ? `turn ${from}` : `turns ${from}–${to}`);
const stintText = (stint: Stint): string => `${span(stint)}: ${stint.challenger ?? "the engine's AI"}`;

/** For the standings: what a resumed match's challenger inherited from someone else. */
export function inheritance({ challenger, playedBy }: RecapSeat, resumedTurn = 0): string[] {
  const own = isAnchor(challenger) ? null : challenger;
  const turns = playedBy
    .filter((stint) => stint.challenger !== own && stint.from < resumedTurn)
    .reduce((sum, { from, to }) => sum + Math.min(to + 1, resumedTurn) - from, 0);
  return turns > 0 ? [`${counted(turns, 'turn')} played by another`] : [];
}

function usageText(usage: Usage): string {
  const { calls, inputTokens, cachedInputTokens, outputTokens, latencyMs, failures } = usage;
  const failed = Object.entries(failures).filter(([, count]) => count > 0);
  return [
    `${counted(calls, 'call')}, ${(latencyMs / 1000 / Math.max(1, calls)).toFixed(1)} s each`,
    `${figure(inputTokens)} tokens in (${figure(cachedInputTokens)} cached), ${figure(outputTokens)} out`,
    costText([usage]),
    usage.estimatedCalls && `${counted(usage.estimatedCalls, 'call')} estimated`,
    failed.length > 0 && `failures: ${failed.map(([kind, count]) => `${kind} ${count}`).join(', ')}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

function Player({ player: { name, model, fingerprint, identity, capabilities } }: { player: PlayerRecord }): VNode {
  return (
    <details>
      <summary>
        <bdi>{[name, model].filter(Boolean).join(' · ')}</bdi> <code class="dim">{fingerprint.slice(0, 16)}</code>
      </summary>
      <pre>{JSON.stringify({ fingerprint, identity, capabilities }, null, 2)}</pre>
    </details>
  );
}

function RoleFacts({ match, seat, of: role }: { match: string; seat: RecapSeat; of: Role }): VNode | null {
  const links = useLinks();
  const protocol = seat.protocols[role];
  if (!protocol) return null;
  const reported = seat.reportedByDriver[role] ?? {};
  const { player: claimed, usage, transcript } = reported;
  const seated = seat.players?.[role];
  const terms = [
    seat.protocols.expert ? `${protocol.communicationStyle} team` : 'solo',
    protocol.includeManual ? 'with the manual' : 'no manual',
    !protocol.feedbackAfterAction && 'no feedback',
    protocol.allowMagic && 'magic allowed',
    protocol.allowLottery && 'lottery allowed',
  ];
  return (
    <Fact name={role}>
      {terms.filter(Boolean).join(', ')}
      {seated && <Player player={seated} />}
      {(usage || transcript || (claimed && !seated)) && (
        <div class="reported">
          <span class="tag">reported by the driver</span>{' '}
          {transcript && <a href={links.transcript(match, reported)}>Transcript</a>}
          {claimed && claimed.fingerprint !== seated?.fingerprint && <Player player={claimed} />}
          {usage && <p>{usageText(usage)}</p>}
        </div>
      )}
    </Fact>
  );
}

function Seat({ match, seat }: { match: string; seat: RecapSeat }): VNode {
  const { start, playedBy } = seat;
  return (
    <div>
      <h3>
        <SeatName seat={seat.seat} name={seat.challenger} />
      </h3>
      <dl>
        {start && <Fact name="start">{`(${start.x}, ${start.y}), with ${counted(start.land, 'tile')} of land`}</Fact>}
        {playedBy.length > 0 && <Fact name="played">{playedBy.map(stintText).join('; ')}</Fact>}
        {!isAnchor(seat.challenger) && (
          <>
            <Fact name="driver">{ISOLATION[seat.isolation]}</Fact>
            {ROLES.map((role) => (
              <RoleFacts seat={seat} of={role} match={match} />
            ))}
          </>
        )}
      </dl>
    </div>
  );
}

/** Who played under which terms, and what it takes to play this world again. */
export function MatchRecord({ recap }: { recap: Recap }): VNode {
  return (
    <Card id="record" title="Seats">
      <div class="seats">
        {recap.seats.map((seat) => (
          <Seat match={recap.match} seat={seat} />
        ))}
      </div>
      <p class="dim small">
        {`Seed ${recap.seed} · engine ${recap.engine} · meerkat ${recap.meerkat} · `}
        <a href={useLinks().recap(recap.match)}>recap as JSON</a>
      </p>
      <details class="dim small">
        <summary>The engine's settings</summary>
        <pre>{Object.entries(recap.settings).map(([name, value]) => `${name} ${value}\n`)}</pre>
      </details>
    </Card>
  );
}
