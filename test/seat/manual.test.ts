import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { actionSchema } from '../../seat/actions.ts';
import { actionReference, agentManual } from '../../seat/manual/index.ts';

test('the manual is under 4,500 tokens', () => {
  expect(countTokens(agentManual())).toBeLessThan(4500);
});

test('it gives every action with each of its fields', () => {
  for (const { shape } of actionSchema.options) {
    const { type, ...fields } = shape;
    expect(agentManual()).toMatch(new RegExp(`^- \`${type.value}\\(${Object.keys(fields).join('.*')}.*\\)\` \\w`, 'm'));
  }
});

test('its example actions are valid', () => {
  const examples = [...agentManual().matchAll(/`([[{]["{][^`]*)`/g)].map(([, json]) => JSON.parse(json));
  const actions = examples.flatMap((example) => {
    if (Array.isArray(example)) return { type: 'propose_treaty', seat: 1, clauses: example };
    return example.actions ?? (example.type ? example : []);
  });
  expect(actions.length).toBeGreaterThan(3);
  for (const action of actions) actionSchema.parse(action);
});

test('the action reference names magic and lottery only where they are allowed', () => {
  expect(actionReference()).not.toMatch(/magic|lottery/);
  expect(actionReference({ protocol: { allowMagic: true } }).match(/magic|lottery/g)).toEqual(['magic']);
  expect(actionReference({ protocol: { allowLottery: true } }).match(/magic|lottery/g)).toEqual(['lottery']);
});

test('it tells of sealed turns, and of cancel, only in a sealed match', () => {
  expect(actionReference({ turnMode: 'live' })).not.toMatch(/sealed|`cancel/i);
  expect(actionReference({ turnMode: 'sealed' })).toMatch(/`cancel\(.*## Sealed turns/s);
  expect(actionReference({ turnMode: 'sealed' })).not.toContain('at once');
});
