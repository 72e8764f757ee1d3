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

const ACTIONS = [{ type: 'found_city', unit: 104 }, { type: 'end_turn' }];
const move = (input, toolName = 'move') => read({ type: 'tool-call', toolName, input });

test.each([
  ['actions in a string', { actions: JSON.stringify(ACTIONS) }],
  ['each action in a string', { actions: ACTIONS.map((action) => JSON.stringify(action)) }],
  ['the arguments in a string', JSON.stringify({ actions: ACTIONS })],
  ['a bare list', ACTIONS],
  ['a number in a string', { actions: [{ ...ACTIONS[0], unit: '104' }, ACTIONS[1]] }],
  [
    'every optional field filled',
    {
      actions: [
        { ...ACTIONS[0], name: '' },
        { ...ACTIONS[1], sleep: null },
      ],
    },
  ],
])('%s has one meaning, and is played', (_, input) => {
  expect(move(JSON.stringify(input))[0].input).toEqual({ actions: ACTIONS });
});

test('so are a lone action, a decorated name and the same encodings in a JSON answer, while text stays text', () => {
  expect(move('{"actions":{"type":"end_turn"}}', 'functions.Move<|channel|>')[0].input.actions).toEqual([ACTIONS[1]]);
  const text = JSON.stringify({ actions: JSON.stringify(ACTIONS), lookups: { type: 'city', id: '7' }, message: '' });
  expect(read({ type: 'text', text }).map(({ input }) => input)).toEqual([{ actions: ACTIONS }, { id: 7 }]);
  const said = [
    { type: 'say', text: '[1]' },
    { type: 'note', text: '' },
  ];
  expect(move(JSON.stringify({ actions: said }))[0].input.actions).toEqual(said);
});

test('arguments that stop anywhere before their end were cut off, whatever the finish reason', () => {
  const whole = JSON.stringify({ actions: [{ type: 'note', text: 'a } and a " and a \\' }, ...ACTIONS] });
  for (let length = 1; length < whole.length; length++) {
    expect(() => move(whole.slice(0, length))).toThrow(expect.objectContaining({ kind: 'truncation' }));
  }
  expect(() => move('{"actions":[1,]}')).toThrow(expect.objectContaining({ kind: 'parseFailure' }));
});
