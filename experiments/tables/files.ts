import { appendFileSync, writeFileSync } from 'node:fs';
import { stringify } from 'csv-stringify/sync';
import { fileWriter, ParquetWriter, schemaFromColumnData } from 'hyparquet-writer';
import { csvOptions } from '../ratings/csv.ts';
import type { Columns } from './columns.ts';

type Row = Record<string, string | number | boolean | null | undefined>;

/** Takes rows in batches, so that no table is ever whole in memory. */
interface TableFile {
  write(rows: readonly Row[]): void;
  close(): void;
}

export function csvFile(path: string, columns: Columns): TableFile {
  const options = { ...csvOptions(), columns: Object.keys(columns) };
  writeFileSync(path, stringify([], { ...options, header: true }));
  return { write: (rows) => appendFileSync(path, stringify([...rows], options)), close() {} };
}

const PARQUET_TYPES = { text: 'STRING', integer: 'INT32', number: 'DOUBLE', boolean: 'BOOLEAN' } as const;
const ROWS_IN_A_GROUP = 100_000;

export function parquetFile(path: string, columns: Columns): TableFile {
  const empty = () =>
    Object.entries(columns).map(([name, [type]]) => ({ name, type: PARQUET_TYPES[type], data: [] as Row[string][] }));
  let columnData = empty();
  const schema = schemaFromColumnData({ columnData });
  const writer = new ParquetWriter({ writer: fileWriter(path), schema, statistics: false });
  const flush = (): void => {
    void writer.write({ columnData, rowGroupSize: Number.MAX_SAFE_INTEGER });
    columnData = empty();
  };
  return {
    write(rows) {
      for (const { name, data } of columnData) for (const row of rows) data.push(row[name] ?? null);
      if ((columnData[0]?.data.length ?? 0) >= ROWS_IN_A_GROUP) flush();
    },
    close() {
      flush();
      void writer.finish();
    },
  };
}
