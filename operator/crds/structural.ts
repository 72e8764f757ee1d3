import * as z from 'zod';

export interface JsonSchema {
  type?: string;
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  additionalProperties?: JsonSchema | boolean;
  [keyword: string]: unknown;
}

const OPAQUE = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

function prune({ properties, items, additionalProperties: rest, propertyNames, ...node }: JsonSchema): JsonSchema {
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (items) return { ...node, items: prune(items) };
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, prune(field)]);
    return { ...node, properties: Object.fromEntries(fields) };
  }
  if (typeof rest === 'object' && rest.type) return { ...node, additionalProperties: prune(rest) };
  return node.type === undefined || node.type === 'object' ? { ...node, ...OPAQUE } : node;
}

/** The API server takes a subset of OpenAPI: every node has a type, and no object both has fields and is closed. */
export function structuralSchema(schema: z.ZodType): JsonSchema {
  return prune(z.toJSONSchema(schema, { target: 'openapi-3.0', io: 'input', unrepresentable: 'any' }) as JsonSchema);
}

export const withoutDefaults = (schema: JsonSchema): JsonSchema =>
  JSON.parse(JSON.stringify(schema, (key, value) => (key === 'default' ? undefined : value)));
