import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutSecrets } from '../../operator/match/driver-logs.ts';

const base64 = (text) => Buffer.from(text).toString('base64');
const PRINTED = [String, base64, encodeURIComponent, JSON.stringify, (key) => key.trim()];

test('a key is taken out however it is printed, and the rest of the log stays', async () => {
  const keys = fc.tuple(fc.string({ unit: 'grapheme-ascii' }), fc.constantFrom('', '\n', 'é"/+$&'));
  await fc.assert(
    fc.property(keys, fc.constantFrom(...PRINTED), ([middle, end], print) => {
      const key = `sk-live${middle}${end}`;
      const secret = { KEY: base64(key), PART: base64('sk-l'), DEBUG: base64('1'), MEERKAT_URL: base64('http://m') };
      const kept = withoutSecrets(`turn 1 at http://m: ${print(key)} was refused`, secret);
      expect(kept).toMatch(/^turn 1 at http:\/\/m: "?\[secret\](\s|\\n)*"? was refused$/);
    }),
    { seed: 18, numRuns: 500 },
  );
});

test('a token that is no longer in the Secret is taken out too', () => {
  expect(withoutSecrets('Bearer eyJhbGci.eyJzZWF0.c2ln-_x!', {})).toBe('Bearer [secret]!');
});
