import type { VNode } from 'preact';
import type { Leaderboard, LeaderboardEntry } from '../../experiments/ratings/leaderboard.ts';
import { boardSummary, COLUMNS, suiteTitle } from '../../experiments/ratings/wording.ts';
import { ROLES } from '../../seat/seats.ts';
import type { Page } from '../layout.tsx';
import { IntervalPlot, PLOT_STYLE } from './interval-plot.tsx';

const STYLE = `${PLOT_STYLE}
h2 bdi { text-transform: none; letter-spacing: 0; color: var(--text) }
.note { color: var(--warn) }
.figures td:nth-child(2) { min-width: 9em }
.links { display: flex; flex-wrap: wrap; gap: 4px 14px; margin: 0 }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 6px 16px; margin: 10px 0 0 }
dt { color: var(--dim) }
dd { margin: 0 }
`;

const PLACES = ['DNF', '1st', '2nd', '3rd', '4th', '5th', '6th'];

const addressOf = ({ suite }: Leaderboard): string => `/leaderboard?suite=${suite.digest.slice(0, 12)}`;
const linkTo = (board: Leaderboard, { id }: LeaderboardEntry): string =>
  `${addressOf(board)}&entry=${encodeURIComponent(id)}#matches`;

function Figures({ board }: { board: Leaderboard }): VNode {
  return (
    <section class="card">
      <h2>Figures</h2>
      <div class="scroll">
        <table class="figures">
          <thead>
            <tr>
              <th class="num">#</th>
              <th>Entry</th>
              {COLUMNS.map(({ title, meaning }) => (
                <th class="num" title={meaning}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {board.entries.map((entry, index) => (
              <tr>
                <td class="num dim">{index + 1}</td>
                <td>
                  <a href={linkTo(board, entry)}>
                    <bdi>{entry.label}</bdi>
                  </a>
                </td>
                {COLUMNS.map(({ text }) => (
                  <td class="num">{text(entry)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <details>
        <summary class="dim">What the columns mean</summary>
        <dl>{COLUMNS.map(({ title, meaning }) => [<dt>{title}</dt>, <dd>{meaning}</dd>])}</dl>
      </details>
    </section>
  );
}

function Players({ entry }: { entry: LeaderboardEntry }): VNode[] {
  return ROLES.flatMap((role) => {
    const player = entry.players[role];
    if (!player) return [];
    // An outside service may send anything as its identity.
    const { displayName = player.name, organisation, modelPage, openSource } = player.identity;
    const about = [organisation, player.model, openSource === true && 'open source'].filter(
      (part) => typeof part === 'string',
    );
    const name = <bdi>{typeof displayName === 'string' ? displayName : player.name}</bdi>;
    const linked = typeof modelPage === 'string' && /^https?:\/\//.test(modelPage);
    return (
      <p>
        {entry.players.expert && <span class="dim">{role}: </span>}
        {linked ? (
          <a href={modelPage} rel="noreferrer nofollow">
            {name}
          </a>
        ) : (
          name
        )}{' '}
        <bdi class="dim">{[...about, `fingerprint ${player.fingerprint.slice(0, 12)}`].join(' · ')}</bdi>
      </p>
    );
  });
}

function Matches({ entry }: { entry: LeaderboardEntry }): VNode {
  const byPlace = [...Map.groupBy(entry.results, ({ rank }) => rank)].sort(
    ([a], [b]) => (a || Infinity) - (b || Infinity),
  );
  return (
    <section class="card" id="matches">
      <h2>
        Matches of <bdi>{entry.label}</bdi>
      </h2>
      <Players entry={entry} />
      <dl>
        {byPlace.map(([rank, results]) => [
          <dt>{`${PLACES[rank]} × ${results.length}`}</dt>,
          <dd class="links">
            {results.map(({ match }) => (
              <a href={`/match/${match}`}>
                <code>{match.slice(0, 8)}</code>
              </a>
            ))}
          </dd>,
        ])}
      </dl>
    </section>
  );
}

function Board({ board, entryId }: { board: Leaderboard; entryId: string | null }): VNode {
  const selected =
    board.entries.find(({ id }) => id === entryId) ?? board.entries.find(({ players }) => players.defuser);
  const data = `/bench/ratings?suite=${board.suite.digest}`;
  return (
    <>
      <h1>{suiteTitle(board.suite)}</h1>
      <p class="dim">
        {boardSummary(board)} <a href={data}>JSON</a> · <a href={`${data}&format=csv`}>CSV</a>
      </p>
      {board.notes.map((note) => (
        <p class="note">{note}</p>
      ))}
      <section class="card">
        <h2>Ratings, with 95% intervals</h2>
        <IntervalPlot entries={board.entries} selected={selected} linkTo={(entry) => linkTo(board, entry)} />
      </section>
      <Figures board={board} />
      {selected && <Matches entry={selected} />}
    </>
  );
}

export function leaderboardPage(
  board: Leaderboard | undefined,
  all: readonly Leaderboard[],
  entryId: string | null,
): Page {
  const others = all.filter(({ suite }) => suite.digest !== board?.suite.digest);
  const body = (
    <>
      {board ? (
        <Board board={board} entryId={entryId} />
      ) : (
        <section class="card">
          <h1>No results {others.length > 0 && 'for this suite '}yet</h1>
          <p>
            Ratings come from experiments. Start one with <code>meerkat run FILE</code> or <code>kubectl apply</code>.
          </p>
        </section>
      )}
      {others.length > 0 && (
        <section class="card">
          <h2>Other suites</h2>
          {others.map((other) => (
            <p>
              <a href={addressOf(other)}>{suiteTitle(other.suite)}</a> <span class="dim">{boardSummary(other)}</span>
            </p>
          ))}
        </section>
      )}
    </>
  );
  return { title: 'Leaderboard', body, style: STYLE };
}
