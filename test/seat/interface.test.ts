import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { actionSchema } from '../../seat/actions.ts';
import { SEAT_ANSWERS } from '../../seat/answers.ts';
import { SEAT_ENDPOINTS } from '../../seat/endpoints.ts';
import { agentManual, INTERFACE_VERSION } from '../../seat/manual/index.ts';

/** The digest of each version. Leave a released line as it is. */
const DIGESTS = {
  1: '7989c1feb540dbd0',
  2: '138d13147c68fb39',
};

test('the manual and the seat schemas do not change without INTERFACE_VERSION', () => {
  const schemas = [
    actionSchema,
    ...Object.entries(SEAT_ENDPOINTS).flatMap(([name, { query, body }]) => [query, body, SEAT_ANSWERS[name]]),
  ];
  const described = schemas.map((schema) => schema && z.toJSONSchema(schema, { io: 'input' }));
  const digest = createHash('sha256')
    .update(JSON.stringify([agentManual(), described]))
    .digest('hex')
    .slice(0, 16);
  expect(digest, 'what a seat is told has changed: raise INTERFACE_VERSION and add its digest').toBe(
    DIGESTS[INTERFACE_VERSION],
  );
});
