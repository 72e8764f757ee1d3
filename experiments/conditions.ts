import type { Manifest } from '../match/manifest.ts';
import type { Modality } from '../match/profile/schema.ts';
import { playRulesSchema } from '../match/spec.ts';
import { SOLO } from '../seat/protocol.ts';
import { isAnchor } from '../seat/seats.ts';
import { digestOfMeasured, type Suite } from './planning/suite.ts';

/** What a suite measures, whichever seeds and teams it is played on. Matches are rated together when these agree. */
export type Conditions = Omit<Suite, 'name' | 'revision' | 'seeds' | 'pairing'>;

export const conditionsOfSuite = ({ name, revision, seeds, pairing, ...conditions }: Suite): Conditions => conditions;

/** It holds no seed, so it can be public. */
export const conditionsDigest = (conditions: Conditions): string => digestOfMeasured(conditions);

export const conditionsDigestOf = (suite: Suite): string => conditionsDigest(conditionsOfSuite(suite));

/** A match of format 1 does not store its suite's modalities, so the caller gives them. */
export function conditionsOfMatch(manifest: Manifest, modalities: Modality[] = ['text']): Conditions {
  const { scenario, turns, engine, seats, trial } = manifest;
  return {
    scenario: { ...scenario, turns },
    ...playRulesSchema.parse(manifest),
    engine: engine.split('.').slice(0, 2).join('.'),
    interfaceVersion: trial?.suite.interfaceVersion ?? manifest.interfaceVersion,
    protocols: seats.find(({ challenger }) => !isAnchor(challenger))?.protocols ?? SOLO,
    modalities: trial?.suite.modalities ?? modalities,
  };
}

/** The names of the conditions in which two differ. */
export function differences(a: Conditions, b: Conditions): string[] {
  const names = Object.keys(a) as (keyof Conditions)[];
  return names.filter((name) => conditionsDigest({ ...a, [name]: b[name] }) !== conditionsDigest(a));
}
