import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { packagePath } from '../../lib/package.ts';
import { refusalCodeSchema } from '../../seat/refusal-codes.ts';
import { city, stagedTable, tech, unit } from './table.ts';

describe.each(['live', 'sealed'])('refusals in a %s turn', (turnMode) => {
  const table = stagedTable(
    [
      city(0, 'Home', 5, 5),
      tech(0, 'Gunpowder'),
      unit(0, 'Warriors', 5, 5),
      unit(0, 'Phalanx', 5, 19),
      city(1, 'Far', 20, 5),
    ],
    { turnMode },
  );
  const [me] = table.seats;

  test('each has the code of its kind', async () => {
    const [{ id: guard }, { id: walker }] = [await me.unit('Warriors'), await me.unit('Phalanx')];
    await me.cannot({ type: 'move', unit: walker }, 'malformed');
    await me.cannot({ type: 'research', tech: 'Sorcery' }, 'unknown_name');
    await me.cannot({ type: 'fortify', unit: 9999 }, 'unknown_id');
    await me.cannot({ type: 'move', unit: walker, dir: 'S' }, 'blocked');
    await me.cannot({ type: 'goto', unit: walker, x: 5, y: 20 }, 'blocked');
    await me.cannot({ type: 'found_city', unit: walker }, 'against_rules');
    await me.cannot({ type: 'upgrade', unit: guard }, 'no_gold');
    await me.cannot({ type: 'magic' }, 'not_permitted');
    const step = { type: 'move', unit: walker, dir: 'N' };
    expect((await table.match.move(0, step, step)).results[1].code).toBe('no_moves');
    const notes = Array(50).fill({ type: 'note', text: 'n' });
    expect((await table.match.move(0, ...notes)).results.at(-1).code).toBe('over_limit');
  });
});

test('the docs explain every code', () => {
  const page = readFileSync(packagePath('docs/agent.md'), 'utf8');
  expect(refusalCodeSchema.options.filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});
