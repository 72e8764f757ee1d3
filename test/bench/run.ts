// Runs test/bench/NAME.bench.ts for each name given, or all of them, one at a time. Exits 1 if a target is missed.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { table } from '../../cli/terminal.ts';

const SUFFIX = '.bench.ts';

const isMet = ({ value, target }) =>
  !target || (value <= (target.atMost ?? Infinity) && value >= (target.atLeast ?? -Infinity));

function describe(figure) {
  const { name, value, unit, target } = figure;
  const bounds = [
    target?.atLeast !== undefined && `≥ ${target.atLeast}`,
    target?.atMost !== undefined && `≤ ${target.atMost}`,
  ];
  const verdict = target ? (isMet(figure) ? 'met' : 'MISSED') : '';
  const shown = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  return [name, shown, unit, bounds.filter(Boolean).join(', '), verdict];
}

async function measure(name) {
  const figures = await (await import(`./${name}${SUFFIX}`)).default();
  console.log(`\n${table([name, 'value', '', 'target', ''], figures.map(describe))}`);
  process.exit(figures.every(isMet) ? 0 : 1);
}

/** In a process of its own, so that no benchmark inherits another's heap or compiled code. */
function passes(name) {
  try {
    execFileSync(process.execPath, [import.meta.filename, '--measure', name], { stdio: 'inherit' });
    return true;
  } catch {
    return false;
  }
}

const asked = process.argv.slice(2);
if (asked[0] === '--measure') await measure(asked[1]);

const known = readdirSync(import.meta.dirname).flatMap((file) =>
  file.endsWith(SUFFIX) ? file.slice(0, -SUFFIX.length) : [],
);
const unknown = asked.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`there is no benchmark ${unknown.join(', ')}; choose from ${known.join(', ')}`);
  process.exit(2);
}

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}`);
const missed = (asked.length > 0 ? asked : known).filter((name) => !passes(name));
if (missed.length > 0) {
  console.error(`\nFailed or missed a target: ${missed.join(', ')}`);
  process.exitCode = 1;
}
