import type { VNode } from 'preact';
import type { Leaderboard, LeaderboardEntry } from '../../experiments/ratings/leaderboard.ts';
import { COLUMNS, type Column, STYLE_COLUMNS, suiteTitle } from '../../experiments/ratings/wording.ts';
import { ROLES } from '../../seat/seats.ts';
import type { Page } from '../layout.tsx';
import { useLinks } from '../links.ts';
import { Card, Fact, Scrolling, SeatName } from '../parts.tsx';
import { boardKey } from './figures.tsx';

const PLACES = ['DNF', '1st', '2nd', '3rd', '4th', '5th', '6th'];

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

function Matches({ board, entry }: { board: Leaderboard; entry: LeaderboardEntry }): VNode {
  const links = useLinks();
  const seats = board.entries.flatMap((one) => one.results.map((result) => ({ ...result, name: one.displayName })));
  const fields = Map.groupBy(seats, ({ match }) => match);
  const order = (a: { rank: number }, b: { rank: number }): number =>
    (a.rank || PLACES.length) - (b.rank || PLACES.length);
  return (
    <Card title="Matches, best first">
      <Scrolling label="Matches, which scroll">
        <table>
          <thead>
            <tr>
              {['Place', 'Score', 'Match', 'Against, with their scores'].map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {entry.results.toSorted(order).map(({ match, seat, rank, score }) => (
              <tr>
                <td>{PLACES[rank]}</td>
                <td>
                  <b>{score}</b>
                </td>
                <td>
                  <a href={links.match(match)}>
                    <code>{match.slice(0, 8)}</code>
                  </a>
                </td>
                <td>
                  <ul class="rivals">
                    {fields
                      .get(match)
                      ?.filter((other) => other.seat !== seat)
                      .sort(order)
                      .map((other) => (
                        <li>
                          <SeatName seat={other.seat} name={other.name} />{' '}
                          <span class="dim">{other.rank ? other.score : 'DNF'}</span>
                        </li>
                      ))}
                  </ul>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
    </Card>
  );
}

function BoardLink({ board }: { board: Leaderboard }): VNode {
  return <a href={useLinks().board(boardKey(board))}>{suiteTitle(board.suite)}</a>;
}

export function entryPage(board: Leaderboard, entry: LeaderboardEntry): Page {
  const { style } = entry;
  const explained = <Figures,>(columns: readonly Column<Figures>[], figures: Figures): VNode => (
    <dl>
      {columns.map(({ title, meaning, text }) => (
        <Fact name={title}>
          <b>{text(figures)}</b> <span class="dim">{meaning}</span>
        </Fact>
      ))}
    </dl>
  );
  const body = (
    <>
      <p class="dim">
        <BoardLink board={board} />
      </p>
      <h1>
        <bdi>{entry.displayName}</bdi>
      </h1>
      <Players entry={entry} />
      {entry.outside && (
        <p class="notice">It was played from outside meerkat, so its identity and cost are its own word.</p>
      )}
      <div class="halves">
        <Card title="Figures">{explained(COLUMNS, entry)}</Card>
        {style && <Card title="Style, as the mean for a match">{explained(STYLE_COLUMNS, style)}</Card>}
      </div>
      <Matches board={board} entry={entry} />
    </>
  );
  return { title: entry.displayName, body, changes: board.unfinished };
}
