import type { CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { RoleInfo } from '../../seat/answers.ts';
import type { SeatClient } from '../../seat/client.ts';
import { SEAT_ENDPOINTS } from '../../seat/endpoints.ts';
import { LIMITS } from '../../seat/limits.ts';
import { type Allowances, allowedActions } from '../../seat/manual/index.ts';
import { moveSchema } from '../../seat/move.ts';
import { SEAT_TOOLS, type SeatTool, seatToolsOf } from '../../seat/tools.ts';
import { briefing } from './briefing.ts';

/** MCP clients commonly give up on a call after 60 s. */
const WAIT_SECONDS = 45;

const wait = z.number().min(0).max(LIMITS.waitSeconds).default(WAIT_SECONDS).describe('Seconds to wait at most.');

/**
 * Clients are shown the schema of each action, and the barrier alone judges them. As over HTTP, a malformed action
 * then counts as illegal and does not stop the rest.
 */
function moveInput(allowances: Allowances): typeof moveSchema {
  const { anyOf } = z.toJSONSchema(z.union(allowedActions(allowances)), { io: 'input' });
  return moveSchema.extend({ actions: z.array(z.unknown().meta({ anyOf })).max(LIMITS.actionsPerMove) });
}

/** Registers the tools that this role's token can use. */
export function registerTools(server: McpServer, client: SeatClient, info: RoleInfo): void {
  function tool<Input extends z.ZodObject>(
    name: string,
    { description, method }: { description: string; method: string },
    input: Input,
    answer: (seat: SeatClient, input: z.output<Input>) => Promise<string | Buffer>,
  ): void {
    const call = async (given: unknown, { mcpReq }: ServerContext): Promise<CallToolResult> => {
      const result = await answer(client.withSignal(mcpReq.signal), given as z.output<Input>);
      return typeof result === 'string'
        ? { content: [{ type: 'text', text: result }] }
        : { content: [{ type: 'image', mimeType: 'image/png', data: result.toString('base64') }] };
    };
    const inputSchema: z.ZodObject = input.strict();
    const annotations = { readOnlyHint: method === 'GET', openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, call);
  }

  tool('manual', { method: 'GET', description: 'How to play. Read it first.' }, z.object({}), async () =>
    briefing(info),
  );
  for (const name of seatToolsOf(info)) {
    const { endpoint, description, input, run }: SeatTool = SEAT_TOOLS[name];
    const shown = name === 'move' ? moveInput(info) : 'wait' in input.shape ? input.extend({ wait }) : input;
    tool(name, { method: endpoint.method, description }, shown, run);
    if (name !== 'observe') continue;
    const size = SEAT_ENDPOINTS.observe.query.pick({ width: true, height: true });
    tool('picture', { method: 'GET', description: 'Your map as an image.' }, size, (seat, query) => seat.png(query));
  }
}
