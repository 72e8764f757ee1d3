import type { VNode } from 'preact';
import { counted } from '../../lib/counted.ts';
import { Actors, Cast } from '../../match/recap/cast.ts';
import { lastTurnOf } from '../../match/recap/race.ts';
import { dollars } from '../../match/usage.ts';
import type { MapView } from '../../match/views.ts';
import { CALL_FAILURES, type Usage } from '../../seat/report.ts';
import { isAnchor, ROLES } from '../../seat/seats.ts';
import type { Page } from '../layout.tsx';
import { useLinks } from '../links.ts';
import { ChatLine } from '../match/feeds.tsx';
import { Card, Fact, figure, Scrolling } from '../parts.tsx';
import { ActionList, ActionMarks } from './actions.tsx';
import { SeatHeading, TurnNavigation } from './navigation.tsx';
import { MARKS, type SeatRecord } from './record.ts';
import { reasoningByTurn, Steps } from './transcript.tsx';

/** What a role's totals grew by in one turn. */
function usageText({ before, after }: { before: Usage | undefined; after: Usage }): string {
  const grown = (
    field: 'calls' | 'inputTokens' | 'cachedInputTokens' | 'outputTokens' | 'latencyMs' | 'costUsd',
  ): number => (after[field] ?? 0) - (before?.[field] ?? 0);
  const parts = [
    counted(grown('calls'), 'call'),
    `${figure(grown('inputTokens'))} tokens in (${figure(grown('cachedInputTokens'))} cached), ${figure(grown('outputTokens'))} out`,
    `${(grown('latencyMs') / 1000).toFixed(1)} s`,
    after.costUsd !== undefined && dollars(grown('costUsd')),
    ...CALL_FAILURES.filter((kind) => (after.failures[kind] ?? 0) > (before?.failures[kind] ?? 0)).map(
      (kind) => `failure: ${kind}`,
    ),
  ];
  return parts.filter(Boolean).join(' · ');
}

interface Props {
  record: SeatRecord;
  turn: number;
}

function Situation({ record, turn, view }: Props & { view: MapView }): VNode {
  const { recap, seat } = record;
  const state = recap.history.find((entry) => entry.turn === turn)?.seats[seat];
  const { actions, usage } = record.done(turn);
  const moments = record.moments().filter((moment) => moment.turn === turn);
  return (
    <section class="card situation" id="situation" aria-label="The map as the turn opened">
      <div class="fogged">
        <img src={useLinks().map(recap.match, seat, turn)} alt={`What seat ${seat} knew as turn ${turn} opened`} />
        <ActionMarks actions={actions} view={view} />
      </div>
      <dl>
        {state && (
          <Fact name="empire">
            {[
              `score ${state.score}`,
              counted(state.cities, 'city', 'cities'),
              counted(state.units, 'unit'),
              `${state.gold} gold`,
              state.government,
            ]
              .filter(Boolean)
              .join(' · ')}
          </Fact>
        )}
        {Object.entries(usage).map(([role, used]) => (
          <Fact name={role}>{usageText(used)}</Fact>
        ))}
        {moments.length > 0 && (
          <Fact name="happened">
            {moments.map(({ text }) => (
              <p class="event" dir="auto">
                {text}
              </p>
            ))}
          </Fact>
        )}
      </dl>
    </section>
  );
}

function Talk({ record, turn }: Props): VNode {
  const { recap, seat } = record;
  const chat = recap.chat.filter(
    (said) => said.turn === turn && (said.to === null || said.to === seat || said.from === seat),
  );
  const { messages } = record.done(turn);
  const cast = new Cast(recap);
  return (
    <>
      {messages.length > 0 && (
        <Card id="team" title="With its expert">
          <dl>
            {messages.map(({ role, text }) => (
              <Fact name={role}>
                <pre class="words" dir="auto">
                  {text}
                </pre>
              </Fact>
            ))}
          </dl>
        </Card>
      )}
      {chat.length > 0 && (
        <Card id="chat" title="Chat">
          <ol>
            {chat.map((message) => (
              <ChatLine message={message} cast={cast} />
            ))}
          </ol>
        </Card>
      )}
    </>
  );
}

function whyNoActions({ recap, seat }: SeatRecord, turn: number): string | undefined {
  if (turn < (recap.resumedTurn ?? 1)) return 'This turn was played in the match that this one was resumed from.';
  return isAnchor(new Actors(recap).actor(seat, turn)) ? "The engine's AI played this turn." : undefined;
}

/** What one seat saw, thought and did in one turn. `view` is its map as that turn opened. */
export function turnPage(record: SeatRecord, turn: number, view: MapView, changes = false): Page {
  const note = whyNoActions(record, turn);
  const done = record.done(turn);
  const body = (
    <>
      <SeatHeading record={record} turn={turn} />
      <TurnNavigation record={record} turn={turn} />
      <div class="seat-turn" id="seat-turn-view">
        <Situation record={record} turn={turn} view={view} />
        <div>
          <Card id="actions" title="What it did">
            {(!note || done.actions.length > 0) && (
              <Scrolling class="long" label="Actions">
                <ActionList done={done} view={view} />
              </Scrolling>
            )}
            {note && <p class="dim">{note}</p>}
          </Card>
          <Talk record={record} turn={turn} />
          {ROLES.map(
            (role) =>
              record.transcripts[role] && (
                <Card
                  id={`thought-${role}`}
                  title={role === 'expert' ? 'What its expert saw and thought' : 'What it saw and thought'}
                >
                  <Steps entries={record.transcripts[role].turn(turn)} />
                </Card>
              ),
          )}
        </div>
      </div>
    </>
  );
  return { title: `Seat ${record.seat}, turn ${turn} · ${record.recap.match}`, body, changes };
}

function TurnLine({ record, turn, reasoning }: Props & { reasoning: string }): VNode {
  const { accepted, illegal } = record.done(turn);
  return (
    <li class="turn-line">
      <a href={useLinks().turn(record.recap.match, record.seat, turn)}>{`Turn ${turn}`}</a>{' '}
      <span class="dim">{`${counted(accepted, 'action')}${illegal > 0 ? `, ${illegal} refused` : ''}`}</span>{' '}
      <span class="tags">
        {MARKS.filter((mark) => record.marks[mark].includes(turn)).map((mark) => (
          <span class="tag warn">{mark}</span>
        ))}
      </span>
      {reasoning && (
        <p class="excerpt dim" dir="auto" data-text={reasoning}>
          {reasoning.slice(0, 200)}
        </p>
      )}
    </li>
  );
}

/** Every turn of one seat, with all its reasoning for the browser to search. */
export async function seatPage(record: SeatRecord): Promise<Page> {
  const written = await Promise.all(ROLES.map((role) => reasoningByTurn(record.transcripts[role])));
  const turns = Array.from({ length: lastTurnOf(record.recap) }, (_, index) => index + 1);
  const body = (
    <>
      <SeatHeading record={record} />
      <search>
        <form class="row" data-filters=".turn-line">
          <input type="search" name="q" aria-label="Search" placeholder="Words in its reasoning" />
          <button type="submit">Search</button>
        </form>
      </search>
      <p class="dim" id="found" role="status">
        {counted(turns.length, 'turn')}
      </p>
      <ol class="card">
        {turns.map((turn) => (
          <TurnLine
            record={record}
            turn={turn}
            reasoning={written.flatMap((own) => own.get(turn) ?? []).join('\n\n')}
          />
        ))}
      </ol>
    </>
  );
  return { title: `Seat ${record.seat} · ${record.recap.match}`, body };
}
