import type { VNode } from 'preact';
import type { Leaderboard } from '../../experiments/ratings/leaderboard.ts';
import { boardSummary, COLUMNS, STYLE_COLUMNS, suiteTitle } from '../../experiments/ratings/wording.ts';
import type { Page } from '../layout.tsx';
import { useLinks } from '../links.ts';
import { Card } from '../parts.tsx';
import type { PublicExperiment } from '../summary.ts';
import { CostPlot } from './cost-plot.tsx';
import { boardKey, FigureTable } from './figures.tsx';
import { IntervalPlot } from './interval-plot.tsx';
import { measuredText } from './measured.ts';
import { PairMatrix } from './pairs.tsx';

export function Board({ board }: { board: Leaderboard }): VNode {
  const links = useLinks();
  const key = boardKey(board);
  return (
    <div id="board">
      <p>{measuredText(board.measured)}</p>
      <p class="dim">
        {boardSummary(board)} <a href={links.ratings(key, 'json')}>JSON</a> ·{' '}
        <a href={links.ratings(key, 'csv')}>CSV</a>
      </p>
      {board.notes.map((note) => (
        <p class="notice">{note}</p>
      ))}
      <Card title="Ratings, with 95% intervals">
        <IntervalPlot board={board} />
      </Card>
      <FigureTable board={board} title="Figures" columns={COLUMNS} figuresOf={(entry) => entry} />
      <PairMatrix board={board} />
      <CostPlot board={board} />
      {board.entries.some(({ style }) => style) && (
        <FigureTable
          board={board}
          title="Style, as the mean for a match"
          columns={STYLE_COLUMNS}
          figuresOf={({ style }) => style}
        />
      )}
    </div>
  );
}

export interface Studies {
  /** The one that is shown. */
  board: Leaderboard | undefined;
  boards: readonly Leaderboard[];
  experiments: readonly PublicExperiment[];
  /** The files that a site offers for download. */
  tables?: readonly string[];
}

function Body({ board, boards, experiments, tables = [] }: Studies): VNode {
  const links = useLinks();
  const others = boards.filter(({ id }) => id !== board?.id);
  const heading = others.length > 0 ? 'Choose a leaderboard' : 'No results yet';
  return (
    <>
      <h1>
        {board ? suiteTitle(board.suite) : heading} {board?.unfinished && <span class="tag warn">unfinished</span>}
      </h1>
      {board && <Board board={board} />}
      {!board && others.length + experiments.length === 0 && (
        <p>
          Ratings come from experiments. Start one with <code>meerkat run FILE</code> or <code>kubectl apply</code>.
        </p>
      )}
      {experiments.length > 0 && (
        <Card id="experiments" title="Experiments">
          {experiments.map(({ name, status }) => (
            <p>
              <a href={links.experiment(name)}>{name}</a> <span class="tag">{status.phase}</span>{' '}
              <span class="dim">{status.message}</span>
            </p>
          ))}
        </Card>
      )}
      {others.length > 0 && (
        <Card id="boards" title={board ? 'Other leaderboards' : 'Leaderboards'}>
          {others.map((other) => (
            <p>
              <a href={links.board(boardKey(other))}>{suiteTitle(other.suite)}</a>{' '}
              <span class="dim">{boardSummary(other)}</span>
            </p>
          ))}
        </Card>
      )}
      {tables.length > 0 && (
        <Card id="tables" title="Tables, for your own analysis">
          <p class="row">
            {tables.map((name) => (
              <a href={links.table(name)} download>
                {name}
              </a>
            ))}
          </p>
        </Card>
      )}
    </>
  );
}

export function leaderboardPage(studies: Studies): Page {
  const changes = studies.experiments.some(({ status }) => status.phase !== 'Finished');
  return { title: 'Leaderboard', body: <Body {...studies} />, changes };
}
