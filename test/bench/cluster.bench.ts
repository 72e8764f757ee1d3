import { execFileSync } from 'node:child_process';
import { packagePath } from '../../lib/package.ts';

/** The measuring happens on the test cluster's network, in a process that run.sh starts there. It needs root. */
export default async function measure() {
  const command = [process.execPath, packagePath('test/cluster/figures.ts')];
  return JSON.parse(
    execFileSync(packagePath('test/cluster/run.sh'), command, { stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}
