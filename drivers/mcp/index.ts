import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { VERSION } from '../../lib/package.ts';
import { SeatClient } from '../../seat/client.ts';
import { instructions } from './briefing.ts';
import { registerTools } from './tools.ts';

/** Short enough that the client hears why a call failed before it gives up. */
const PATIENCE_SECONDS = 20;

/** Serves the role that the environment's token names, until stdin closes. */
export async function serveSeatOverMcp(env: NodeJS.ProcessEnv): Promise<void> {
  const client = SeatClient.fromEnv(env, { patienceSeconds: PATIENCE_SECONDS });
  const info = await client.role();
  serveStdio(() => {
    const server = new McpServer(
      { name: 'meerkat', version: VERSION },
      { instructions: `${instructions(info)} Call manual before anything else.` },
    );
    registerTools(server, client, info);
    return server;
  });
}
