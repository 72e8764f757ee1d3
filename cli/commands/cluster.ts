import type { Command } from 'commander';
import { readJson } from '../../lib/files.ts';
import type { ClusterConfig } from '../../operator/config.ts';
import type { OperatorOptions } from '../../operator/main.ts';
import { dataOption, wholeNumber } from '../options.ts';
import { stopSignal } from '../signals.ts';

type Role = (options: OperatorOptions) => Promise<void>;

function registerRole(program: Command, name: string, description: string, load: () => Promise<Role>): void {
  program
    .command(name)
    .description(`${description}; the Helm chart runs this`)
    .requiredOption('--config <file>', "the chart's settings, as JSON")
    .option('--port <n>', 'the port', wholeNumber(0, 65535), 8080)
    .addOption(dataOption())
    .action(async ({ config, port, data }: { config: string; port: number; data: string }) => {
      const run = await load();
      await run({ config: await readJson<ClusterConfig>(config), dataDirectory: data, port, stop: stopSignal() });
      // The watches never end by themselves.
      process.exit(0);
    });
}

export function register(program: Command): void {
  registerRole(
    program,
    'operator',
    'reconcile Match, Player and Experiment resources',
    async () => (await import('../../operator/main.ts')).runOperator,
  );
  registerRole(
    program,
    'api',
    'serve the API, running matches on Kubernetes',
    async () => (await import('../cluster-api.ts')).runApi,
  );
}
