import { KubeError } from './kube/client.ts';
import type { Finding } from './kube/status.ts';

/** Something missing that a person can supply. It shows as the resource's Ready condition until they do. */
export class Obstacle extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** A refusal by a quota or an admission policy belongs in the status. Any other failure is retried quietly. */
export async function obstacleTo(work: Promise<unknown>): Promise<Obstacle | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof Obstacle) return error;
    if (!(error instanceof KubeError && [400, 403, 422].includes(error.status))) throw error;
    return new Obstacle('CreateRefused', error.message);
  }
}

/** Secrets are not watched, so an obstacle is looked at again this often. */
export const OBSTACLE_RETRY_MS = 5000;

export const ready = (reason: string, message: string): Finding => ({ type: 'Ready', holds: true, reason, message });
export const notYet = (reason: string, message: string): Finding => ({ type: 'Ready', holds: false, reason, message });
export const trouble = ({ reason, message }: Pick<Obstacle, 'reason' | 'message'>): Finding => ({
  ...notYet(reason, message),
  warning: true,
});
