import type { VNode } from 'preact';
import type { Leaderboard, LeaderboardEntry } from '../../experiments/ratings/leaderboard.ts';
import { type Column, placeText } from '../../experiments/ratings/wording.ts';
import { useLinks } from '../links.ts';
import { Card, Scrolling } from '../parts.tsx';

export const boardKey = ({ id }: Leaderboard): string => id.slice(0, 12);

/** Its display name, with its label too where that alone would not tell it from another. */
export function EntryName({ board, entry }: { board: Leaderboard; entry: LeaderboardEntry }): VNode {
  const { id, label, displayName } = entry;
  const isShared = board.entries.some((other) => other.id !== id && other.displayName === displayName);
  return (
    <a href={useLinks().entry(boardKey(board), id)} title={label}>
      <bdi>{isShared ? label : displayName}</bdi>
    </a>
  );
}

interface Props<Figures> {
  board: Leaderboard;
  title: string;
  columns: readonly Column<Figures>[];
  figuresOf(entry: LeaderboardEntry): Figures | null;
}

/** The names and the header stay in view as the figures scroll, and each column is explained below. */
export function FigureTable<Figures>({ board, title, columns, figuresOf }: Props<Figures>): VNode {
  const row = (entry: LeaderboardEntry): VNode | null => {
    const figures = figuresOf(entry);
    return (
      figures && (
        <tr>
          <th scope="row">
            <span class="dim">{placeText(board, entry)}</span> <EntryName board={board} entry={entry} />
          </th>
          {columns.map(({ text }) => (
            <td class="num">{text(figures)}</td>
          ))}
        </tr>
      )
    );
  };
  return (
    <Card title={title}>
      <Scrolling class="scroll pinned" label={`${title}, which scroll`}>
        <table>
          <thead>
            <tr>
              <th scope="col">Entry</th>
              {columns.map((column) => (
                <th scope="col" class="num" title={column.meaning}>
                  {column.title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>{board.entries.map(row)}</tbody>
        </table>
      </Scrolling>
      <ul class="meanings dim small">
        {columns.map((column) => (
          <li>
            <b>{column.title}</b> {column.meaning}
          </li>
        ))}
      </ul>
    </Card>
  );
}
