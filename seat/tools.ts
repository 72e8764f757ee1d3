// What a player can ask for by name. The MCP server and the model driver both offer these.
import type * as z from 'zod';
import type { SeatClient } from './client.ts';
import { SEAT_ENDPOINTS, type SeatEndpoint, type Seating, whyForbidden } from './endpoints.ts';
import {
  cityText,
  type Locate,
  mapWindowText,
  moveAnswerText,
  pathText,
  rulesText,
  teamChannelText,
} from './text/index.ts';

export interface SeatTool<Input extends z.ZodObject = z.ZodObject> {
  /** Decides which roles have the tool. */
  endpoint: SeatEndpoint;
  description: string;
  input: Input;
  /** The answer as text for a prompt. `locate` writes places in another form than x,y. */
  run(client: SeatClient, input: z.output<Input>, style?: { locate?: Locate | undefined }): Promise<string>;
}

function tool<Input extends z.ZodObject>(
  endpoint: SeatEndpoint,
  input: Input,
  run: SeatTool<Input>['run'],
): SeatTool<Input> {
  return { endpoint, description: endpoint.summary, input, run };
}

const { observe, move, map, city, path, rules, readMessages, sendMessage } = SEAT_ENDPOINTS;
const withoutFormat = { format: true } as const;

export const SEAT_TOOLS = {
  move: tool(move, move.body, async (client, body, style) => moveAnswerText(await client.move(body), style)),
  observe: tool(observe, observe.query.pick({ detail: true, since: true, wait: true }), (client, query) =>
    client.text('observe', query),
  ),
  map: tool(map, map.query.omit(withoutFormat), async (client, query, style) =>
    mapWindowText(await client.map(query), style),
  ),
  city: tool(city, city.query.omit(withoutFormat), async (client, query, style) =>
    cityText(await client.city(query), style),
  ),
  path: tool(path, path.query.omit(withoutFormat), async (client, query, style) =>
    pathText(await client.path(query), style),
  ),
  rules: tool(rules, rules.query.omit(withoutFormat), async (client, query) => rulesText(await client.rules(query))),
  read_messages: tool(readMessages, readMessages.query, async (client, query) =>
    teamChannelText(await client.readMessages(query)),
  ),
  send_message: tool(sendMessage, sendMessage.body, async (client, { text }) =>
    teamChannelText(await client.sendMessage(text)),
  ),
};
export type SeatToolName = keyof typeof SEAT_TOOLS;

/** The tools that a role's token can use. */
export function seatToolsOf(seating: Seating): SeatToolName[] {
  const names = Object.keys(SEAT_TOOLS) as SeatToolName[];
  return names.filter((name) => !whyForbidden(SEAT_TOOLS[name].endpoint, seating));
}
