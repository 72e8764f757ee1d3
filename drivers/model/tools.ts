import * as z from 'zod';
import type { JsonObject } from '../../lib/json.ts';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import type { Seating } from '../../seat/endpoints.ts';
import { allowedActions } from '../../seat/manual/index.ts';
import { SEAT_TOOLS, seatToolsOf } from '../../seat/tools.ts';

const { observe, move, map, city, path, rules, send_message } = SEAT_TOOLS;

/**
 * The seat's tools as a model is offered them: the driver does the waiting and knows the turn. The barrier alone
 * judges an action, so that a malformed one counts as illegal.
 */
export const TOOLS = {
  move: { ...move, input: move.input.pick({ actions: true }) },
  observe: { description: 'See the game again, after your moves.', input: observe.input.pick({ detail: true }) },
  map,
  city,
  path,
  rules,
  send_message: { ...send_message, input: z.object({ text: z.string().min(1) }) },
} as const;

export type ToolName = keyof typeof TOOLS;
export type ToolCall = { [Name in ToolName]: { tool: Name; input: z.output<(typeof TOOLS)[Name]['input']> } }[ToolName];

export const toolsOf = (seating: Seating): ToolName[] =>
  seatToolsOf(seating).filter((name) => name !== 'read_messages');

export const isLookup = (tool: ToolName): boolean => tool !== 'move' && tool !== 'send_message';

/** Bounds cost tokens on every call and some providers refuse them; the barrier's errors state them when they matter. */
const LEFT_OUT = [
  '$schema',
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'default',
  'description',
];

function jsonSchema(schema: z.ZodType, { locations }: Capabilities): JsonObject {
  return z.toJSONSchema(schema, {
    io: 'input',
    target: 'openapi-3.0',
    override: ({ jsonSchema: node }) => {
      for (const keyword of LEFT_OUT) delete node[keyword];
      if (node.type === 'object') delete node.additionalProperties;
      if (!node.properties?.x || locations === 'absolute') return;
      const { x, y, ...others } = node.properties;
      const number = { type: 'number' } as const;
      if (locations === 'normalised') node.properties = { ...others, x: number, y: number };
      else {
        node.properties = { ...others, mark: { type: 'string' } };
        node.required &&= node.required.filter((name) => name !== 'y').map((name) => (name === 'x' ? 'mark' : name));
      }
    },
  });
}

/** Actions with the same fields share one variant, which makes the schema a third shorter. */
function actionsSchema(seating: Seating): z.ZodType {
  const alike = Map.groupBy(allowedActions(seating), ({ shape: { type, ...fields } }) =>
    JSON.stringify(z.toJSONSchema(z.object(fields))),
  );
  const variants = [...alike.values()].map((actions) =>
    z.object({ ...actions[0]?.shape, type: z.enum(actions.map(({ shape }) => shape.type.value)) }),
  );
  return z.array(z.union(variants));
}

export function toolSchema(tool: ToolName, seating: Seating, capabilities: Capabilities): JsonObject {
  return jsonSchema(tool === 'move' ? z.object({ actions: actionsSchema(seating) }) : TOOLS[tool].input, capabilities);
}

/** The one JSON object that stands for a set of tool calls, in every output mode but `tool`. */
export function answerSchema(seating: Seating, capabilities: Capabilities): JsonObject {
  const tools = toolsOf(seating);
  const lookups = tools.filter(isLookup).map((tool) => z.object({ type: z.literal(tool), ...TOOLS[tool].input.shape }));
  const answer = z.object({
    ...(tools.includes('send_message') && { message: z.string().optional() }),
    ...(tools.includes('move') && { actions: actionsSchema(seating) }),
    ...(lookups.length > 0 && { lookups: z.array(z.union(lookups)).optional() }),
  });
  return jsonSchema(answer, capabilities);
}
