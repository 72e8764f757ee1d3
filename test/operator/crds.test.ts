import { expect, test } from 'vitest';
import { crdFiles } from '../../operator/crds/definitions.ts';

test.each(Object.entries(crdFiles()))('%s follows from the schemas, in crds/ and in the chart', async (name, text) => {
  await expect(text).toMatchFileSnapshot(`../../crds/${name}`);
  await expect(text).toMatchFileSnapshot(`../../charts/meerkat/templates/crds/${name}`);
  expect(text, 'Helm would read it as a template').not.toContain('{{');
});
