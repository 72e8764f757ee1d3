import type { PolicyName } from '../../match/profile/policies.ts';
import { planner } from './planner/index.ts';
import { END_TURN, type Policy } from './policy.ts';
import { random } from './random.ts';
import { scripted } from './scripted/index.ts';

export const POLICIES: Record<PolicyName, Policy> = { scripted, planner, random, idle: () => [END_TURN] };
