import { profileSchema } from '../../core/profile/schema.ts';

export const playerDocument = (spec) => ({
  apiVersion: 'meerkat.bench/v1alpha1',
  kind: 'Player',
  metadata: { name: 'sol' },
  spec: { ...spec, capabilities: { playerName: 'sol', ...spec.capabilities } },
});

export const modelProfile = (capabilities = {}, model = {}, spec = {}) =>
  profileSchema.parse(
    playerDocument({ model: { provider: 'openai', name: 'sol-1', ...model }, capabilities, ...spec }),
  );
