import * as z from 'zod';
import { VERSION } from '../../lib/package.ts';
import { OPERATIONS, type Operation } from './operations.ts';

const SECURITY = {
  harness: [{ harness: [] }],
  seat: [{ seat: [] }],
  player: [{ player: [] }],
  fog: [{}, { harness: [] }],
};
const errorSchema = z.looseObject({ error: z.string().describe('What is wrong and what to do.') });

function content(of: z.ZodType | string, io: 'input' | 'output'): object {
  if (typeof of === 'string') return { [of]: {} };
  const { $schema: _dialect, ...schema } = z.toJSONSchema(of, { io });
  return { 'application/json': { schema } };
}

function parameters(path: string, query: z.ZodObject | undefined): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, { io: 'input' }) : {};
  return [
    ...inPath.map((name) => ({ name, in: 'path', required: true, schema: { type: 'string' } })),
    ...Object.entries(properties).map(([name, schema]) => ({
      name,
      in: 'query',
      required: required.includes(name),
      schema,
    })),
  ];
}

function describe(path: string, { summary, credential, query, body, answer }: Operation): object {
  return {
    summary,
    security: credential ? SECURITY[credential] : [],
    parameters: parameters(path, query),
    requestBody: body && { required: true, content: content(body, 'input') },
    responses: {
      200: { description: 'The answer.', content: content(answer, 'output') },
      default: { $ref: '#/components/responses/Refusal' },
    },
  };
}

export function openApiDocument(): object {
  const paths: Record<string, object> = {};
  for (const [route, operation] of Object.entries(OPERATIONS)) {
    const [method = '', path = ''] = route.split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: describe(path, operation) };
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'meerkat',
      version: VERSION,
      description: 'The manuals: /bench/help/harness and /bench/help/agent.',
    },
    paths,
    components: {
      responses: { Refusal: { description: 'A refusal.', content: content(errorSchema, 'output') } },
      securitySchemes: {
        harness: { type: 'http', scheme: 'bearer', description: 'A gsvc1. token in the group harness.' },
        player: { type: 'http', scheme: 'bearer', description: 'A gsvc1. token in the group player:NAME.' },
        seat: { type: 'http', scheme: 'bearer', description: "One role's token, from the answer to create." },
      },
    },
  };
}
