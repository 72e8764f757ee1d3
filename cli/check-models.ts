import type { Profile } from '../match/profile/schema.ts';

/** Calls each model once, so that a wrong key or name costs no match. It reports every fault together. */
export async function checkModels(profiles: readonly (Profile | undefined)[]): Promise<void> {
  const models = new Map(
    profiles.flatMap((profile) => (profile?.spec.model ? [[JSON.stringify(profile), profile]] : [])),
  );
  if (models.size === 0) return;
  const { preflight } = await import('../drivers/model/index.ts');
  const outcomes = await Promise.allSettled([...models.values()].map((profile) => preflight(profile)));
  const faults = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason.message] : []));
  if (faults.length > 0) throw new Error(faults.join('\n'));
}
