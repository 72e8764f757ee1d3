import { hash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAst } from 'vitest/node';
import * as z from 'zod';
import { briefingFor } from '../../drivers/model/briefing.ts';
import { packagePath } from '../../lib/package.ts';
import { effectiveCapabilities } from '../../match/profile/schema.ts';
import { actionSchema } from '../../seat/actions.ts';
import { SEAT_ANSWERS } from '../../seat/answers.ts';
import { SEAT_ENDPOINTS } from '../../seat/endpoints.ts';
import { agentManual, INTERFACE_VERSION } from '../../seat/manual/index.ts';
import { SOLO } from '../../seat/protocol.ts';
import { ROLES } from '../../seat/seats.ts';
import { modelProfile } from '../models/profiles.ts';
import { seatsNamed, startMatch } from '../support/barrier.ts';

/** The digest of each version. Leave a released line as it is. */
const DIGESTS = {
  1: '7989c1feb540dbd0',
  2: '157f495abcdde4cd',
};

/** Where the sentences that a seat or a model reads are written. */
const WORDED = [
  'seat/text/*.ts',
  'engine-image/barrier/seat/observe/*.ts',
  'drivers/model/{briefing,conversation,expert,expert-channel,final-answer,locations,messages,reply,tools,turn}.ts',
];

/** Every string in those files, since no one position shows them all. Moving or renaming code changes nothing. */
function wording() {
  const strings = new Set();
  const collect = (key, node) => {
    if (key === 'source') return undefined;
    const text = node?.type === 'TemplateElement' ? node.value.cooked : node?.type === 'Literal' && node.value;
    if (typeof text === 'string') strings.add(text);
    return node;
  };
  for (const file of globSync(WORDED, { cwd: packagePath('') })) {
    JSON.stringify(parseAst(readFileSync(packagePath(file), 'utf8'), { lang: 'ts' }), collect);
  }
  return [...strings].sort();
}

function briefings() {
  const variants = [
    {},
    { structuredOutput: 'native', locations: 'set-of-marks' },
    { structuredOutput: 'none', thinking: 'thinking-out-loud', locations: 'normalised', coordinateScale: 1000 },
  ];
  const seatings = [{ role: 'defuser', team: false }, ...ROLES.map((role) => ({ role, team: true }))];
  return variants.flatMap((capabilities) =>
    seatings.map((seating) =>
      briefingFor({ ...seating, protocol: SOLO.defuser }, effectiveCapabilities(modelProfile(capabilities))),
    ),
  );
}

async function realObservations() {
  await using match = await startMatch({ seats: seatsNamed('a'), turnMode: 'live' });
  const { units } = await match.observe(0);
  const { city } = await match.act(0, { type: 'found_city', unit: units.find(({ type }) => type === 'Settlers').id });
  await match.endTurns(2);
  const texts = ['observe?detail=brief', 'observe?detail=full', `city?id=${city}`, 'rules?name=Phalanx'];
  return await Promise.all(texts.map((path) => match.ok(0, `/${path}&format=text`)));
}

test("the manual, the schemas, the observation's text and the driver's prompt do not change without INTERFACE_VERSION", async () => {
  const schemas = [
    actionSchema,
    ...Object.entries(SEAT_ENDPOINTS).flatMap(([name, { query, body }]) => [query, body, SEAT_ANSWERS[name]]),
  ];
  const described = schemas.map((schema) => schema && z.toJSONSchema(schema, { io: 'input' }));
  const strings = wording();
  expect(strings).toEqual(expect.arrayContaining(['Your move', 'Nothing in that answer was done: ']));
  const told = [agentManual(), described, strings, briefings(), await realObservations()];
  expect(
    hash('sha256', JSON.stringify(told)).slice(0, 16),
    'what a seat is told has changed: raise INTERFACE_VERSION and add its digest',
  ).toBe(DIGESTS[INTERFACE_VERSION]);
});
