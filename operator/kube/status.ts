import canonicalize from 'canonicalize';
import type { Logger } from '../../lib/log.ts';
import type { Condition } from '../resources/resource.ts';
import type { KubeClient } from './client.ts';
import { type Draft, KINDS, type Kind, type Metadata, type Stored } from './kinds.ts';

const MESSAGE_LENGTH = 1000;

/** A condition before it has a time. A `warning` is something that a person should look at. */
export interface ConditionUpdate {
  type: string;
  holds: boolean;
  reason: string;
  message: string;
  warning?: boolean;
}

interface Reporting {
  kind: Kind;
  metadata: Metadata;
  status?: { conditions: Condition[] };
}

export const conditionOf = (object: Pick<Reporting, 'status'>, type: string): Condition | undefined =>
  object.status?.conditions.find((condition) => condition.type === type);

/** A condition keeps its time until its status flips; otherwise every pass would be a write. */
export function conditionsAfter(object: Reporting, updates: readonly ConditionUpdate[], now = new Date()): Condition[] {
  const conditions = new Map(object.status?.conditions.map((condition) => [condition.type, condition]));
  for (const { type, holds, reason, message } of updates) {
    const status = holds ? 'True' : 'False';
    const before = conditions.get(type);
    conditions.set(type, {
      type,
      status,
      reason,
      message: message.slice(0, MESSAGE_LENGTH).toWellFormed(),
      observedGeneration: object.metadata.generation,
      lastTransitionTime: before?.status === status ? before.lastTransitionTime : now.toISOString(),
    });
  }
  return [...conditions.values()];
}

function eventAbout({ kind, metadata: { name, uid } }: Reporting, update: ConditionUpdate): Draft<'Event'> {
  const now = new Date().toISOString();
  return {
    kind: 'Event',
    // The API server keeps the events of cluster-scoped objects in `default`.
    metadata: { name: `meerkat.${crypto.randomUUID()}`, namespace: 'default' },
    involvedObject: { apiVersion: KINDS[kind].apiVersion, kind, name, uid },
    type: update.warning ? 'Warning' : 'Normal',
    reason: update.reason,
    message: update.message.slice(0, MESSAGE_LENGTH),
    source: { component: 'meerkat-operator' },
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  };
}

/** Writes the status if it differs, then an Event for each new reason. Resolves with the object as it now is. */
export async function reportStatus<K extends Kind>(
  { kube, log }: { kube: KubeClient; log: Logger },
  object: Stored<K> & Reporting,
  fields: object,
  conditions: readonly ConditionUpdate[],
): Promise<Stored<K>> {
  const observedGeneration = object.metadata.generation;
  const status = { ...fields, observedGeneration, conditions: conditionsAfter(object, conditions) };
  if (canonicalize(status) === canonicalize(object.status)) return object;
  const written = await kube.replace<K>({ ...object, status }, '/status');
  const news = conditions.filter(({ type, reason }) => conditionOf(object, type)?.reason !== reason);
  for (const update of new Map(news.map((update) => [update.reason, update])).values()) {
    log.info({ [object.kind]: object.metadata.name, reason: update.reason }, update.message);
    kube.create(eventAbout(object, update)).catch((error) => log.warn({ cause: String(error) }, 'lost an Event'));
  }
  return written;
}
