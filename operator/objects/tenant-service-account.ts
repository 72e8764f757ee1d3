import type { Draft } from '../kube/kinds.ts';
import { DRIVER } from '../names.ts';

/** A new namespace gets its `default` account only some time later, and refuses pods until then. */
export function tenantServiceAccount(namespace: string): Draft<'ServiceAccount'> {
  return { kind: 'ServiceAccount', metadata: { name: DRIVER, namespace }, automountServiceAccountToken: false };
}
