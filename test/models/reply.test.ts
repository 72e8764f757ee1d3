import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { locationCodecFor } from '../../drivers/model/locations.ts';
import { CallFailure } from '../../drivers/model/provider/failure.ts';
import { readAnswer } from '../../drivers/model/reply.ts';
import { TOOLS } from '../../drivers/model/tools.ts';

const tools = Object.keys(TOOLS);
const map = { width: 2, height: 1, terrain: ['gg'] };
const PLACES = [
  undefined,
  locationCodecFor({ locations: 'set-of-marks' }, map),
  locationCodecFor({ locations: 'normalised', coordinateScale: 1000, imageSize: { width: 200, height: 200 } }, map),
];

const read = (part, places) =>
  readAnswer(
    { content: [part], finishReason: { unified: 'stop' } },
    { capabilities: { structuredOutput: part.type === 'text' ? 'prompted' : 'tool' }, tools, places },
  );

test('a message goes first and lookups last, and null stands for a field left out', () => {
  const answer = {
    lookups: [{ type: 'observe' }],
    actions: [{ type: 'found_city', unit: 1, name: null }],
    message: 'hi',
  };
  expect(read({ type: 'text', text: JSON.stringify(answer) }).map(({ tool, input }) => [tool, input])).toEqual([
    ['send_message', { text: 'hi' }],
    ['move', { actions: [{ type: 'found_city', unit: 1 }] }],
    ['observe', { detail: 'brief' }],
  ]);
});

test('whatever a model writes is read as calls or counted as a parse failure', async () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom({ toString: 1 }, 'K7', 5, ...tools));
  const fields = fc.dictionary(fc.constantFrom('type', 'x', 'y', 'mark', 'id', 'unit', 'text', 'name', 'detail'), odd);
  const list = fc.oneof(odd, fc.array(fc.oneof(fields, odd), { maxLength: 3 }));
  const input = fc.oneof(fields, fc.record({ actions: list, lookups: list, message: odd }, { requiredKeys: [] }));
  const toolName = fc.constantFrom(...tools, 'constructor', undefined);
  await fc.assert(
    fc.property(input, toolName, fc.constantFrom(...PLACES), (value, toolName, places) => {
      const json = JSON.stringify(value);
      try {
        read(toolName ? { type: 'tool-call', toolName, input: json } : { type: 'text', text: json }, places);
      } catch (error) {
        expect(error).toBeInstanceOf(CallFailure);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
