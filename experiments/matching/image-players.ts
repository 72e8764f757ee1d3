// A Player that is an image has no services: the operator starts a pod for each of its roles, as part of the Match.
import { playerRecord } from '../../match/profile/fingerprint.ts';
import type { PlayerRecord } from '../../seat/report.ts';
import { ROLES, SEAT_COUNT } from '../../seat/seats.ts';
import type { Experiment } from '../planning/plan.ts';
import type { Service } from '../registry.ts';

export const isImage = ({ driver, image }: PlayerRecord): boolean => driver === 'agent' && image !== undefined;

/** Stands in for the pods that could be started: as many idle services as one round of decisions can use. */
export function imageServices({ spec, profiles }: Experiment): Service[] {
  return profiles
    .filter((profile) => profile.spec.image)
    .map((profile): Service => ({ key: '', player: playerRecord(profile), isolation: 'namespace', post: null }))
    .flatMap((service) => new Array<Service>(spec.parallelism * SEAT_COUNT * ROLES.length).fill(service));
}
