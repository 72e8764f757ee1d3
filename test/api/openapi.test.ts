import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { createApi } from '../../api/app.ts';
import { openApiDocument } from '../../api/help/openapi.ts';

const PAGES = /^\/($|match\/|experiment\/|assets\/|leaderboard|sign-out|metrics)/;

test('the description names exactly the routes that the API serves, pages aside', () => {
  const { privateKey } = generateKeyPairSync('ed25519');
  const app = createApi({ dataDirectory: 'unused', keys: { match: privateKey, issuer: privateKey } });
  const served = app.middleware
    .flatMap(({ router }) => router?.stack ?? [])
    .filter(({ path }) => !PAGES.test(path))
    .flatMap(({ path, methods }) => methods.filter((method) => method !== 'HEAD').map((method) => `${method} ${path}`));
  const described = Object.entries(openApiDocument().paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
  );
  expect(described.sort()).toEqual(served.sort());
});

test('a move is described with the shape of each action, and every reference resolves', () => {
  const document = JSON.parse(JSON.stringify(openApiDocument()));
  const { schema } = document.paths['/move'].post.requestBody.content['application/json'];
  expect(schema.properties.actions.items.anyOf.map(({ properties }) => properties.type.const)).toContain('found_city');
  const references = new Set(JSON.stringify(document).match(/(?<="\$ref":")[^"]+/g));
  expect(references).toEqual(new Set(['#/components/responses/Refusal']));
});
