import { KubeError } from './kube/client.ts';
import type { ConditionUpdate } from './kube/status.ts';

/** Something missing that a person can supply. It shows as the resource's Ready condition until they do. */
export class BlockedError extends Error {
  readonly reason: string;

  constructor(reason: string, message: string) {
    super(message);
    this.reason = reason;
  }
}

/** A refusal by a quota or an admission policy belongs in the status. Any other failure is retried quietly. */
export async function blockerOf(work: Promise<unknown>): Promise<BlockedError | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof BlockedError) return error;
    if (!(error instanceof KubeError && [400, 403, 422].includes(error.status))) throw error;
    return new BlockedError('CreateRefused', error.message);
  }
}

/** Secrets are not watched, so an obstacle is looked at again this often. */
export const BLOCKED_RETRY_MS = 5000;

export const ready = (reason: string, message: string): ConditionUpdate => ({
  type: 'Ready',
  holds: true,
  reason,
  message,
});
export const notYet = (reason: string, message: string): ConditionUpdate => ({
  type: 'Ready',
  holds: false,
  reason,
  message,
});
export const trouble = ({ reason, message }: Pick<BlockedError, 'reason' | 'message'>): ConditionUpdate => ({
  ...notYet(reason, message),
  warning: true,
});
