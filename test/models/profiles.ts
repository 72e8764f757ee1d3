import { profile } from '../experiments/fixtures.ts';

export const modelProfile = (capabilities = {}, model = {}, spec = {}) =>
  profile('sol', { model: { provider: 'openrouter', name: 'sol-1', ...model }, capabilities, ...spec });
