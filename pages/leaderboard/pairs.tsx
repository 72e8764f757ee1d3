import type { VNode } from 'preact';
import type { HeadToHead } from '../../experiments/ratings/chances.ts';
import { type Leaderboard, MOST_ENTRIES_WITH_ALL_PAIRS, type Pair } from '../../experiments/ratings/leaderboard.ts';
import { chancesText, percent } from '../../experiments/ratings/wording.ts';
import { Card, Scrolling } from '../parts.tsx';
import { EntryName } from './figures.tsx';

const reversed = ({ ahead, level, behind }: HeadToHead): HeadToHead => ({ ahead: behind, level, behind: ahead });

function Cell({ chances, record }: Pick<Pair, 'chances' | 'record'>): VNode {
  const lead = chances.ahead - chances.behind;
  return (
    <td
      class={`num ${lead > 0 ? 'ahead' : 'behind'}`}
      style={{ '--lead': Math.abs(lead).toFixed(2) }}
      title={chancesText(chances)}
    >
      {percent(chances.ahead)}
      <small>{`${record.ahead}–${record.level}–${record.behind}`}</small>
    </td>
  );
}

/** Every entry against every other. A field too large for that has none. */
export function PairMatrix({ board }: { board: Leaderboard }): VNode | null {
  const { entries } = board;
  if (entries.length < 2 || entries.length > MOST_ENTRIES_WITH_ALL_PAIRS) return null;
  const cells = new Map(
    board.pairs.flatMap(({ a, b, chances, record }) => [
      [`${a} ${b}`, <Cell chances={chances} record={record} />],
      [`${b} ${a}`, <Cell chances={reversed(chances)} record={reversed(record)} />],
    ]),
  );
  return (
    <Card title="Each against each">
      <Scrolling class="scroll pinned" label="Pairs, which scroll">
        <table class="pairs">
          <thead>
            <tr>
              <th scope="col">Entry</th>
              {entries.map((entry) => (
                <th scope="col" class="num">
                  against <EntryName board={board} entry={entry} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {entries.map((entry) => (
              <tr>
                <th scope="row">
                  <EntryName board={board} entry={entry} />
                </th>
                {entries.map(({ id }) => cells.get(`${entry.id} ${id}`) ?? <td class="num dim">–</td>)}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
      <p class="dim small">
        The chance that the row's entry finishes ahead of the column's in one match, by the ratings. Under it, how often
        it did finish ahead, level and behind. Entries that never met, even through others, are not compared.
      </p>
    </Card>
  );
}
