import type { VNode } from 'preact';
import { counted } from '../lib/counted.ts';
import { follow } from './follow.ts';
import type { Page } from './layout.tsx';
import { Following, Live, scriptOf } from './live.tsx';
import { PhaseTag, progressText, SeatName, When } from './parts.tsx';
import type { Summary } from './summary.ts';

const STYLE = `
.match { display: grid; grid-template-columns: minmax(0, 330px) minmax(0, 1fr); gap: 8px 24px; align-items: center; margin-top: 10px; padding: 12px 16px }
.match a { font-weight: 600; text-decoration: none }
.match p { margin: 0; font-size: 13px }
.match ol { display: grid; grid-template-columns: repeat(auto-fill, minmax(270px, 1fr)); gap: 2px 28px; list-style: none; margin: 0; padding: 0 }
.match li { display: flex; gap: 8px; min-width: 0 }
.match .seat { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.match .place { width: 2.2em; text-align: right }
.pages { justify-content: center; margin-top: 20px }
@media (max-width: 760px) { .match { grid-template-columns: minmax(0, 1fr) } }
`;

function Match({ summary }: { summary: Summary }): VNode {
  const { match, rank } = summary.scoreboard;
  return (
    <article class="card match">
      <div>
        <a href={`/match/${match}`}>
          <bdi>{summary.title}</bdi>
        </a>
        <p class="dim">
          <code>{match}</code> · <When time={summary.createdAt} />
        </p>
        <p class="dim">
          <PhaseTag summary={summary} /> {progressText(summary)}
        </p>
      </div>
      <ol>
        {rank.map((row) => (
          <li>
            <span class="place dim">{row.dnf ? 'DNF' : row.rank || '–'}</span>
            <SeatName seat={row.seat} name={row.challenger} />
            <span class="num">{row.score}</span>
          </li>
        ))}
      </ol>
    </article>
  );
}

export function listPage({
  matches,
  page,
  pages,
  total,
}: {
  matches: Summary[];
  page: number;
  pages: number;
  total: number;
}): Page {
  const body = (
    <>
      <h1>Matches</h1>
      {page === 1 && <Following stage="list" />}
      <Live id="matches">
        <p class="dim">
          {total > 0
            ? `${counted(total, 'match', 'matches')}, newest first`
            : 'No match yet. "meerkat play" plays one.'}
        </p>
        {matches.map((summary) => (
          <Match summary={summary} />
        ))}
        {pages > 1 && (
          <nav class="pages" aria-label="Pages">
            {page > 1 && (
              <a href={`/?page=${page - 1}`} rel="prev">
                Newer
              </a>
            )}
            <span class="dim">{`Page ${page} of ${pages}`}</span>
            {page < pages && (
              <a href={`/?page=${page + 1}`} rel="next">
                Older
              </a>
            )}
          </nav>
        )}
      </Live>
    </>
  );
  return { title: 'Matches', body, style: STYLE, script: scriptOf(follow) };
}
