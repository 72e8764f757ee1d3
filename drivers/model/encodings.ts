// Servers and chat templates encode the same arguments in several ways. Those with one meaning are undone here.
import * as z from 'zod';
import { isJsonObject, parseJsonOrUndefined } from '../../lib/json.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const schemaIn = (part: unknown): Schema | undefined => (isJsonObject(part) ? part : undefined);

export const declaredShape = (schema: z.ZodType): Schema => z.toJSONSchema(schema, { io: 'input' });

/** JSON that was written into a string, once or more. */
function unquoted(value: unknown): unknown {
  const parsed = typeof value === 'string' ? parseJsonOrUndefined(value) : undefined;
  return parsed === undefined ? value : unquoted(parsed);
}

/** The variant of a union that an object's `type` names. */
function variantFor(value: unknown, variants: Schema[]): Schema | undefined {
  if (!isJsonObject(value) || typeof value.type !== 'string') return undefined;
  const type = value.type.toLowerCase();
  return variants.find(({ properties }) => schemaIn(properties?.type)?.const === type);
}

/**
 * The value in the types that its schema declares: a list, object or number sent as a string is parsed, a lone object
 * becomes a list of one, and null or an empty optional field is left out. Anything else stays for the schema to refuse.
 */
export function asDeclared(given: unknown, declared: Schema | undefined): unknown {
  if (!declared || declared.type === 'string') return given;
  const variants = declared.oneOf ?? declared.anyOf;
  const decoded = unquoted(given);
  if (variants && !isJsonObject(decoded)) return given;
  const schema = variants ? variantFor(decoded, variants) : declared;

  if (schema?.type === 'array' && typeof decoded === 'object' && decoded !== null) {
    return (Array.isArray(decoded) ? decoded : [decoded]).map((item) => asDeclared(item, schemaIn(schema.items)));
  }
  if (!isJsonObject(decoded)) return decoded;
  const isEmpty = (name: string, field: unknown): boolean =>
    field === null || (typeof field === 'string' && field.trim() === '' && !schema?.required?.includes(name));
  return Object.fromEntries(
    Object.entries(decoded)
      .filter(([name, field]) => !isEmpty(name, field))
      .map(([name, field]) => [name, asDeclared(field, schemaIn(schema?.properties?.[name]))]),
  );
}

/** A tool's name without the namespace or the special tokens that a chat template may leave on it. */
export const plainToolName = (name: string): string =>
  name
    .replace(/^(functions|default_api|tools?)[.:]|<\|.*$/gs, '')
    .trim()
    .toLowerCase();
