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

export type Blocker = Pick<BlockedError, 'reason' | 'message'>;

const OWNER_FIX = 'if the volume ignores fsGroup, give its root to the user in podSecurityContext';
const VOLUME_FIXES: Record<string, string> = {
  ENOSPC: 'make room on it',
  EDQUOT: 'make room on it',
  EROFS: 'it is mounted read-only',
  EACCES: OWNER_FIX,
  EPERM: OWNER_FIX,
};

/** A refusal by the volume, a quota, a policy or a webhook belongs in the status. Any other failure is retried quietly. */
export async function blockerOf(work: Promise<unknown>): Promise<BlockedError | undefined> {
  try {
    await work;
    return undefined;
  } catch (error) {
    if (error instanceof BlockedError) return error;
    const { code = '', path } = error as NodeJS.ErrnoException;
    const fix = path && VOLUME_FIXES[code];
    if (fix) return new BlockedError('VolumeUnwritable', `the data volume cannot be written (${code}); ${fix}`);
    if (!(error instanceof KubeError && [400, 403, 422, 500].includes(error.status))) throw error;
    return new BlockedError('CreateRefused', error.message);
  }
}

/** Secrets are not watched, so a blocker is looked at again this often. */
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
export const trouble = ({ reason, message }: Blocker): ConditionUpdate => ({
  ...notYet(reason, message),
  warning: true,
});
