import { once } from 'node:events';
import type { Command } from 'commander';
import { dataOption, wholeNumber } from '../options.ts';
import { stopSignal } from '../signals.ts';

export function register(program: Command): void {
  program
    .command('serve')
    .description('serve the API, running matches on this machine; when started again, it continues them')
    .option('--port <n>', 'the port; 0 takes a free one', wholeNumber(0, 65535), 8080)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--no-render', 'leave matches without videos until "meerkat render"')
    .addOption(dataOption())
    .addHelpText(
      'after',
      `
Environment:
  TURN_DEADLINE_SECONDS      how long a seat may hang before it is DNF (default 1200)
  MEERKAT_MAX_LIVE_MATCHES   by default, one for each 400 MB of memory
  MEERKAT_SCENARIOS_FILE     more scenarios, as YAML or JSON
  MEERKAT_HARNESS_KEYS_FILE  public keys of other token issuers, as PEM or a JWK set
  MEERKAT_REVOCATIONS        a file or URL that lists revoked token ids
  MEERKAT_PORTAL_HEADER      the header in which a portal sends a signed-in person's JWT,
  MEERKAT_PORTAL_KEYS_FILE   the portal's public keys,
  MEERKAT_PORTAL_AUDIENCE    and the audience that the JWT must name`,
    )
    .action(async ({ data, ...flags }: { port: number; host: string; render: boolean; data: string }) => {
      const stopped = once(stopSignal(), 'abort');
      const { startLocalServer } = await import('../local-server.ts');
      const { SERVER_OWNER } = await import('../../local/records.ts');
      const server = await startLocalServer({ ...flags, dataDirectory: data, owner: SERVER_OWNER });

      console.log(`meerkat is serving ${data} at ${server.url}`);
      await stopped;
      await server.close();
    });
}
