import { writeTables } from '../../experiments/tables/write.ts';
import { counted } from '../../lib/counted.ts';
import { experimentsIn } from '../../match/store.ts';
import { table } from '../terminal.ts';

export async function tables(
  experiment: string | undefined,
  flags: { data: string; out: string; csv?: boolean },
): Promise<void> {
  const { data: dataDirectory, out: folder, csv } = flags;
  const { rows, unfinished, damaged } = await writeTables({
    dataDirectory,
    folder,
    csv,
    choose(stored) {
      const chosen = stored.filter((match) => experiment === undefined || match.experiment === experiment);
      if (chosen.length > 0) return chosen;
      const names = experimentsIn(stored).join(', ');
      const advice = names ? `choose from ${names}` : 'play one, or give --data';
      throw new Error(`${dataDirectory} has no match${experiment ? ` of ${experiment}` : ''}; ${advice}`);
    },
  });
  const files = Object.entries(rows).map(([name, count]) => [`${name}.${csv ? 'csv' : 'parquet'}`, count]);
  console.log(table([`in ${folder}`, 'rows'], files));
  if (unfinished > 0) console.log(`Left out: ${counted(unfinished, 'unfinished match', 'unfinished matches')}.`);
  if (damaged > 0) console.log(`Left out: ${counted(damaged, 'damaged match', 'damaged matches')}.`);
}
