import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import * as z from 'zod';
import { DOCUMENT_LIMITS, parseDocument, readDocuments, splitDocuments } from '../../lib/documents.ts';
import { readProfile } from '../../match/profile/read.ts';

const folder = mkdtempSync(join(tmpdir(), 'meerkat-documents-'));
afterAll(() => rmSync(folder, { recursive: true }));

function saved(content) {
  const file = join(folder, 'player.yaml');
  writeFileSync(file, content);
  return file;
}

const clean = readFileSync('examples/player.yaml', 'utf8');
const expected = await readProfile('examples/player.yaml');

test.each(
  Object.entries({
    'a byte-order mark': `\ufeff${clean}`,
    CRLF: clean.replaceAll('\n', '\r\n'),
    CR: clean.replaceAll('\n', '\r'),
    'blank lines and trailing spaces': `\n\n${clean.replaceAll('\n', '  \n\n')}`,
    'empty documents around it': `---\n# nothing\n---\n${clean}---\n`,
    'another kind beside it': `kind: Experiment\n---\n${clean}`,
    'choices in other letter cases': clean
      .replace('Player', 'player')
      .replace('tool', 'Tool')
      .replace('image]', 'IMAGE]'),
    'JSON indented with tabs': JSON.stringify(parse(clean), null, '\t'),
    'a JSON list': JSON.stringify([parse(clean)]),
    'a merge key': clean.replace('temperature: 0.7', '<<: { temperature: 0.7 }'),
  }),
)('a file with %s reads as the clean one', async (_name, content) => {
  expect(content).not.toBe(clean);
  expect(await readProfile(saved(content))).toEqual(expected);
});

test.each([
  [
    'snake_case',
    clean.replace('playerName', 'player_name'),
    ':21: spec.capabilities.player_name: unknown key; write playerName',
  ],
  [
    'a misspelling',
    clean.replace('temperature', 'temprature'),
    'modelSettings.temprature: unknown key; write temperature',
  ],
  ['a key in capitals', clean.replace('spec:', 'Spec:'), 'Spec: unknown key; write spec'],
  [
    'a key like no other',
    `${clean}    usageLimits: { budget: 5 }\n`,
    'budget: unknown key; the keys here are requests,',
  ],
  [
    'a wrong choice',
    clean.replace(': absolute', ': polar'),
    'locations: "polar" is not a choice; write absolute or normalised or set-of-marks',
  ],
  ['a key with no value', clean.replace('name: sol-1', 'name:'), 'spec.model.name: it has no value'],
  ['a repeated key', `${clean}kind: Player\n`, ':33: kind is given twice'],
  [
    'a number with separators',
    `${clean}    usageLimits: { totalTokens: 5_000_000 }\n`,
    'totalTokens: "5_000_000" is not a number',
  ],
  ['a no-break space', clean.replace('apiVersion: ', 'apiVersion:\u00a0'), 'at "apiVersion:\\u{a0}'],
  ['an object for a choice', clean.replace(': absolute', ': {toString: 1}'), '{"toString":1} is not a choice'],
  ['an object for a kind', 'kind: {toString: 1}\n---\nkind: null', 'holds 0 documents'],
  ['tabs', clean.replace('  identity', '\tidentity'), 'Tabs are not allowed'],
  ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), 'save it as UTF-8'],
  ['nothing', '# only this\n', 'is empty'],
  ['two players', `${clean}---\n${clean}`, 'holds 2 documents of kind Player'],
  ['too many bytes', '#'.repeat(DOCUMENT_LIMITS.fileBytes + 1), 'is over 262144 bytes'],
  ['deep nesting', `a: ${'['.repeat(40)}${']'.repeat(40)}`, 'nests deeper than 32'],
  ['nesting past the stack', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'nests deeper than 32'],
  ['an alias of itself', 'a: &a [*a, *a]', 'nests deeper than 32'],
  [
    'aliases that multiply',
    `a: &a [${'1,'.repeat(50)}]\nb: &b [${'*a,'.repeat(50)}]\nc: [${'*b,'.repeat(50)}]`,
    'alias count',
  ],
])('%s gets an error that names it', async (_name, content, message) => {
  await expect(readProfile(saved(content))).rejects.toThrow(message);
});

test('a missing file and a folder are told apart', async () => {
  await expect(readDocuments(join(folder, 'none.yaml'))).rejects.toThrow('there is no such file');
  await expect(readDocuments(folder)).rejects.toThrow('it is a folder');
});

test('any schema gets spelling advice, inside lists, records and variants', () => {
  const schema = z.strictObject({
    seats: z.array(
      z.discriminatedUnion('type', [z.strictObject({ type: z.literal('a'), allowMagic: z.boolean().optional() })]),
    ),
    anchors: z.partialRecord(z.enum(['defuser', 'expert']), z.string()),
  });
  const [document] = splitDocuments('seats:\n- {type: a, allow_magic: true}\nanchors: {Expert: sol}', 'f');
  expect(() => parseDocument(schema, document)).toThrow(
    'f:2: seats.0.allow_magic: unknown key; write allowMagic\nf:3: anchors.Expert: unknown key; write expert',
  );
});

test('documents come back as written, as YAML or as JSON', async () => {
  const document = fc.dictionary(
    fc.stringMatching(/^[a-z]{1,8}$/),
    fc.oneof(fc.integer(), fc.string(), fc.array(fc.boolean())),
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(document, fc.boolean()), { maxLength: 4 }), (documents) => {
      const text = documents
        .map(([value, asJson]) => (asJson ? JSON.stringify(value) : stringify(value)))
        .join('\n---\n');
      expect(splitDocuments(text, 'f').map(({ value }) => value)).toEqual(documents.map(([value]) => value));
    }),
    { seed: 1, numRuns: 60 },
  );
});
