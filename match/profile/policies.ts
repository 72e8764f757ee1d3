/** The built-in players, which call no model. */
export const POLICY_NAMES = ['scripted', 'planner', 'random', 'idle'] as const;
export type PolicyName = (typeof POLICY_NAMES)[number];

/** The policy that a user's word names, in any letter case. */
export function policyNamed(word: string): PolicyName | undefined {
  return POLICY_NAMES.find((name) => name === word.trim().toLowerCase());
}
