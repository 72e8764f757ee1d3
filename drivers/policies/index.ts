import type { PolicyName } from '../../match/profile/policies.ts';
import { END_TURN, type Policy } from './policy.ts';
import { random } from './random.ts';
import { scripted } from './scripted/index.ts';

export const POLICIES: Record<PolicyName, Policy> = { scripted, random, idle: () => [END_TURN] };
