import type { Role } from '../seat/seats.ts';
import type { Metadata } from './kube/kinds.ts';
import { GROUP } from './resources/resource.ts';

/** The chart's templates select by these too. */
export const LABELS = {
  managedBy: 'app.kubernetes.io/managed-by',
  component: 'app.kubernetes.io/component',
  match: `${GROUP}/match`,
  seat: `${GROUP}/seat`,
  role: `${GROUP}/role`,
  player: `${GROUP}/player`,
  /** On the namespaces that the operator makes, which are the only ones it may touch. */
  tenant: `${GROUP}/tenant`,
  /** On a Match that the API or an Experiment made. */
  requested: `${GROUP}/requested`,
  volumeUser: `${GROUP}/volume-user`,
  /** An administrator's consent that a Secret be handed to drivers. */
  driverCredentials: `${GROUP}/driver-credentials`,
} as const;

export const OPERATOR = 'meerkat-operator';
export const MANAGED = `${LABELS.managedBy}=${OPERATOR}`;
/** Version 0.1 put this on every Match. */
export const OLD_FINALIZER = `${GROUP}/render`;
/** On a pod: a digest of the chart's values that it was made with. */
export const SETTINGS_ANNOTATION = `${GROUP}/settings`;

/** The ClusterRole that the operator binds to itself in each namespace that it makes. */
export const TENANT_ROLE = 'meerkat-tenant';
/** The name of each object in such a namespace. */
export const DRIVER = 'driver';

/** Of a barrier, and of the API's pods. */
export const HTTP_PORT = 8080;

export const matchName = (id: string): string => `match-${id}`;
export const renderName = (id: string): string => `render-${id}`;
export const seatNamespace = (id: string, seat: number, role: Role): string => `meerkat-${id}-${seat}-${role}`;

/** Part of the uid keeps a Player that is applied again out of its predecessor's terminating namespace. */
export const playerNamespace = ({ name, uid }: Metadata): string =>
  `meerkat-player-${name.slice(0, 38).replaceAll('.', '-')}-${uid.slice(0, 8)}`;

export function labelsOf(component: string, more: Record<string, string> = {}): Record<string, string> {
  return { 'app.kubernetes.io/name': 'meerkat', [LABELS.managedBy]: OPERATOR, [LABELS.component]: component, ...more };
}
