import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { finalAnswer } from '../../drivers/model/final-answer.ts';
import { CallFailure } from '../../drivers/model/provider/failure.ts';

const DRAFT = '{"actions":[{"type":"forfeit"}]}';
const final = { actions: [{ type: 'note', text: 'a } brace, a " quote, a </think> and an <answer>' }] };
const FINAL = JSON.stringify(final);

test.each([
  FINAL,
  `\`\`\`json\n${JSON.stringify(final, null, 2)}\n\`\`\``,
  `<think>${DRAFT}</think>${FINAL}`,
  `${DRAFT}\n</think>\n${FINAL}`,
  `<think>${DRAFT.slice(0, 20)}</think>${FINAL}`,
  `Perhaps ${DRAFT}? No. {Not JSON} either, "really.\n<answer>${FINAL}</answer>`,
  `<answer>${DRAFT}</answer> Wait. <answer>\n${FINAL}\n</answer>`,
  `I could start {"actions":[ and so on.\n<answer>${FINAL}</answer> Good luck!`,
])('the final answer is taken from %j', (text) => {
  expect(finalAnswer(text, true)).toEqual(final);
  expect(finalAnswer(text, false)).toEqual(final);
});

test.each([
  '',
  `<think>${DRAFT}`,
  `<think>${DRAFT}</think>I will wait.`,
  `${DRAFT} No: {"actions":[{"type":"end_turn"}`,
  `${DRAFT} No: {'actions':[]}`,
  `${DRAFT} No: {actions:[]}`,
  `<answer>${DRAFT}</answer> No: <answer>end my turn</answer>`,
])('no draft is taken from %j', (text) => {
  expect(() => finalAnswer(text, true)).toThrow(CallFailure);
  expect(() => finalAnswer(text, false)).toThrow(CallFailure);
});

test('words after the object make it a draft only for a model that thinks out loud', () => {
  expect(finalAnswer(`${FINAL}\nThat should do.`, false)).toEqual(final);
  expect(() => finalAnswer(`${FINAL}\nBut is that wise?`, true)).toThrow('does not end with');
});

test('any object is found after any reasoning', async () => {
  const pieces = fc.array(fc.oneof(fc.string(), fc.constantFrom('{"a":', '}', '"', '\n', '</answer>', DRAFT)));
  const answer = fc.record({
    message: fc.oneof(
      fc.string(),
      pieces.map((parts) => parts.join('')),
    ),
  });
  await fc.assert(
    fc.property(pieces, answer, (reasoning, value) => {
      expect(finalAnswer(`${reasoning.join('')}\n<answer>${JSON.stringify(value)}</answer>`, true)).toEqual(value);
    }),
    { seed: 1, numRuns: 300 },
  );
});
