import { profile } from '../experiments/fixtures.ts';

export const modelProfile = (capabilities = {}, model = {}, spec = {}) =>
  profile('sol', { model: { provider: 'openai', name: 'sol-1', ...model }, capabilities, ...spec });
