import type * as k8s from '@kubernetes/client-node';
import type { ExperimentSpec } from '../../experiments/schema.ts';
import type { ExperimentStatus } from '../../experiments/status.ts';
import { API_VERSION, type PlayerSpec } from '../../match/profile/schema.ts';
import type { MatchResourceSpec, MatchStatus } from '../resources/match.ts';
import type { PlayerStatus } from '../resources/player.ts';
import type { Condition } from '../resources/resource.ts';

export interface Reference {
  name: string;
  namespace?: string;
}

export interface DraftMetadata extends Reference {
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: k8s.V1OwnerReference[];
}

export interface Metadata extends DraftMetadata {
  uid: string;
  resourceVersion: string;
  generation: number;
  creationTimestamp: string;
  deletionTimestamp?: string;
}

export interface PolicyRule {
  from?: k8s.V1NetworkPolicyPeer[];
  to?: k8s.V1NetworkPolicyPeer[];
  ports?: k8s.V1NetworkPolicyPort[];
}

/** Objects as they are on the wire. The library's own types differ where a field is a date or is named `from`. */
interface Bodies {
  ClusterRole: k8s.V1ClusterRole;
  Deployment: k8s.V1Deployment;
  Event: Omit<k8s.CoreV1Event, 'firstTimestamp' | 'lastTimestamp'> & { firstTimestamp: string; lastTimestamp: string };
  Job: k8s.V1Job;
  Lease: { spec: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string } };
  Namespace: k8s.V1Namespace;
  NetworkPolicy: {
    spec: { podSelector: k8s.V1LabelSelector; policyTypes: string[]; ingress: PolicyRule[]; egress: PolicyRule[] };
  };
  Pod: k8s.V1Pod;
  RoleBinding: k8s.V1RoleBinding;
  Secret: k8s.V1Secret;
  Service: k8s.V1Service;
  ServiceAccount: k8s.V1ServiceAccount;
  Experiment: { spec: ExperimentSpec; status?: Partial<ExperimentStatus> & { conditions: Condition[] } };
  Match: { spec: MatchResourceSpec; status?: MatchStatus };
  Player: { spec: PlayerSpec; status?: PlayerStatus };
}
export type Kind = keyof Bodies;

type Body<K extends Kind> = Omit<Bodies[K], 'kind' | 'metadata'> & { kind: K };
export type Draft<K extends Kind> = Body<K> & { metadata: DraftMetadata };
export type Stored<K extends Kind> = Body<K> & { metadata: Metadata };
export type AnyDraft = { [K in Kind]: Draft<K> }[Kind];

export type Match = Stored<'Match'>;
export type Player = Stored<'Player'>;
export type Pod = Stored<'Pod'>;

export const KINDS: Record<Kind, { apiVersion: string; plural: string }> = {
  ClusterRole: { apiVersion: 'rbac.authorization.k8s.io/v1', plural: 'clusterroles' },
  Deployment: { apiVersion: 'apps/v1', plural: 'deployments' },
  Event: { apiVersion: 'v1', plural: 'events' },
  Job: { apiVersion: 'batch/v1', plural: 'jobs' },
  Lease: { apiVersion: 'coordination.k8s.io/v1', plural: 'leases' },
  Namespace: { apiVersion: 'v1', plural: 'namespaces' },
  NetworkPolicy: { apiVersion: 'networking.k8s.io/v1', plural: 'networkpolicies' },
  Pod: { apiVersion: 'v1', plural: 'pods' },
  RoleBinding: { apiVersion: 'rbac.authorization.k8s.io/v1', plural: 'rolebindings' },
  Secret: { apiVersion: 'v1', plural: 'secrets' },
  Service: { apiVersion: 'v1', plural: 'services' },
  ServiceAccount: { apiVersion: 'v1', plural: 'serviceaccounts' },
  Experiment: { apiVersion: API_VERSION, plural: 'experiments' },
  Match: { apiVersion: API_VERSION, plural: 'matches' },
  Player: { apiVersion: API_VERSION, plural: 'players' },
};

/** A collection's path, or with a name, one object's. */
export function pathOf(kind: Kind, { namespace, name }: Partial<Reference>): string {
  const { apiVersion, plural } = KINDS[kind];
  const root = apiVersion === 'v1' ? '/api/v1' : `/apis/${apiVersion}`;
  return [root, namespace && `namespaces/${namespace}`, plural, name && encodeURIComponent(name)]
    .filter(Boolean)
    .join('/');
}

export function ownedBy({ kind, metadata: { name, uid } }: { kind: Kind; metadata: Metadata }): k8s.V1OwnerReference[] {
  return [{ apiVersion: KINDS[kind].apiVersion, kind, name, uid, controller: true }];
}
