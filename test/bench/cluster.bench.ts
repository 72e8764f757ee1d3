import { execFileSync } from 'node:child_process';
import { packagePath } from '../../lib/package.ts';

/** The measuring happens on the test cluster's network, in a process that run.sh starts there. It needs root. */
export function measureOnCluster(script) {
  const command = [process.execPath, packagePath(`test/cluster/${script}`)];
  return JSON.parse(
    execFileSync(packagePath('test/cluster/run.sh'), command, { stdio: ['ignore', 'pipe', 'inherit'] }),
  );
}

export default () => measureOnCluster('figures.ts');
