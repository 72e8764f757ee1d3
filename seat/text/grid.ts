import type { Point } from '../directions.ts';
import { absolute, type Locate } from './words.ts';

export interface Cell extends Point {
  terrain: string;
  /** Written after the tile's x. */
  marks: string;
}

/** Words that cost one token each. */
const SHORT_NAMES: Record<string, string> = { Grassland: 'grass', 'Deep Ocean': 'deep' };

export const terrainWord = (name: string): string => SHORT_NAMES[name] ?? name.toLowerCase();

export const gridKey = (locate: Locate): string =>
  locate === absolute ? 'e.g. "y7 hills3 ocean4-6" is hills at 3,7 and ocean from 4,7 to 6,7' : 'west to east';

function withRuns(row: Cell[]): string[] {
  const runs: { first: Cell; lastX: number }[] = [];
  for (const cell of row) {
    const run = runs.at(-1);
    const continues = run?.lastX === cell.x - 1 && run.first.terrain === cell.terrain && run.first.marks === cell.marks;
    if (continues) run.lastX = cell.x;
    else runs.push({ first: cell, lastX: cell.x });
  }
  return runs.map(
    ({ first, lastX }) => `${first.terrain}${first.x}${lastX > first.x ? `-${lastX}` : ''}${first.marks}`,
  );
}

/** One line a row. Models miscount the columns of a character grid, so every tile carries its own x. */
export function gridRows(cells: Cell[], locate: Locate): string[] {
  const sorted = cells.toSorted((a, b) => a.y - b.y || a.x - b.x);
  return [...Map.groupBy(sorted, (cell) => cell.y)].map(([y, row]) =>
    locate === absolute
      ? `y${y} ${withRuns(row).join(' ')}`
      : row.map((cell) => `${cell.terrain}${cell.marks} ${locate(cell)}`).join('; '),
  );
}
