import type { CallToolResult, McpServer, ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { RoleInfo } from '../../core/seat/answers.ts';
import { SEAT_ENDPOINTS } from '../../core/seat/endpoints.ts';
import { type Allowances, allowedActions } from '../../core/seat/manual/index.ts';
import { moveSchema } from '../../core/seat/move.ts';
import { moveAnswerText, teamChannelText } from '../../core/seat/text/index.ts';
import type { SeatClient } from '../seat-client.ts';
import { briefing } from './briefing.ts';

/** MCP clients commonly give up on a call after 60 s. */
const WAIT_SECONDS = 45;

const wait = z.number().min(0).max(LIMITS.waitSeconds).default(WAIT_SECONDS).describe('Seconds to wait at most.');
const withoutFormat = { format: true } as const;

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
    { summary, method }: { summary: string; method: string },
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
    server.registerTool(name, { description: summary, inputSchema, annotations }, call);
  }
  const { observe, move, map, city, path, rules, readMessages, sendMessage } = SEAT_ENDPOINTS;

  tool('manual', { method: 'GET', summary: 'How to play. Read it first.' }, z.object({}), async () => briefing(info));
  if (info.role === 'defuser') {
    tool('observe', observe, observe.query.pick({ detail: true }).extend({ wait }), (seat, query) =>
      seat.text('observe', query),
    );
    tool('move', move, moveInput(info.protocol), async (seat, body) => moveAnswerText(await seat.move(body)));
    tool(
      'picture',
      { ...observe, summary: 'Your map as an image.' },
      observe.query.pick({ width: true, height: true }),
      (seat, size) => seat.png(size),
    );
    tool('map', map, map.query.omit(withoutFormat), (seat, query) => seat.text('map', query));
    tool('city', city, city.query.omit(withoutFormat), (seat, query) => seat.text('city', query));
    tool('path', path, path.query.omit(withoutFormat), (seat, query) => seat.text('path', query));
  }
  if (info.protocol.includeManual) {
    tool('rules', rules, rules.query.omit(withoutFormat), (seat, query) => seat.text('rules', query));
  }
  if (info.team) {
    tool('read_messages', readMessages, readMessages.query.extend({ wait }), async (seat, query) =>
      teamChannelText(await seat.readMessages(query)),
    );
    tool('send_message', sendMessage, sendMessage.body, async (seat, { text }) =>
      teamChannelText(await seat.sendMessage(text)),
    );
  }
}
