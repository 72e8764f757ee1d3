import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'yaml';
import * as z from 'zod';
import { experimentNameSchema, experimentSpecSchema } from '../../experiments/schema.ts';
import { experimentStatusSchema } from '../../experiments/status.ts';
import { API_VERSION, playerSpecSchema } from '../../match/profile/schema.ts';
import { SEATS } from '../../seat/seats.ts';
import { KINDS, type Kind } from '../kube/kinds.ts';
import { MUTABLE_FIELDS, matchResourceSchema, matchStatusSchema, PROTOCOL_RULES } from '../resources/match.ts';
import { playerStatusSchema } from '../resources/player.ts';
import { conditionsSchema, GROUP } from '../resources/resource.ts';
import { type JsonSchema, structuralSchema, withoutDefaults } from './structural.ts';

const VALIDATIONS = 'x-kubernetes-validations';

/** One field of a resource, in CEL. */
interface Field {
  value: string;
  isSet: string;
}

interface Definition {
  kind: Kind;
  description: string;
  spec: JsonSchema;
  status: z.ZodType;
  metadata?: JsonSchema;
  columns: object[];
}

function column(name: string, jsonPath: string, type = 'string', more: object = {}): object {
  return { name, type, jsonPath, ...more };
}
const readyColumn = (name: string, field: string, more?: object): object =>
  column(name, `.status.conditions[?(@.type=="Ready")].${field}`, 'string', more);
const WIDE = { priority: 1 };

function withValidations(schema: JsonSchema, rules: object[]): JsonSchema {
  return { ...schema, [VALIDATIONS]: [...((schema[VALIDATIONS] as object[] | undefined) ?? []), ...rules] };
}

/**
 * CEL tests that two seats mean the same, whether or not each spells its defaults out. CEL's `.?` would be shorter, but
 * the API server cannot estimate its cost, and refuses the rule.
 */
function sameSeat(schema: JsonSchema, path: string[] = []): string[] {
  const [now, before] = ['self.seats[i]', 'oldSelf.seats[i]'].map((seat) => ({
    value: [seat, ...path].join('.'),
    isSet: path.map((_, last) => `has(${[seat, ...path.slice(0, last + 1)].join('.')})`).join(' && '),
  })) as [Field, Field];
  const bothSet = `(${now.isSet}) == (${before.isSet})`;
  if (isDeepStrictEqual(schema, withoutDefaults(schema)))
    return [bothSet, `(!(${now.isSet}) || ${now.value} == ${before.value})`];
  const meaning = ({ isSet, value }: Field): string => `(${isSet} ? ${value} : ${JSON.stringify(schema.default)})`;
  if (!schema.properties) return [`${meaning(now)} == ${meaning(before)}`];
  const fields = Object.entries(schema.properties).flatMap(([name, field]) => sameSeat(field, [...path, name]));
  return path.length > 0 && !schema.default ? [bothSet, ...fields] : fields;
}

/**
 * A list is applied as a whole, so a default inside it would make the stored Match differ from its file for ever.
 * The operator fills those in instead. Matches that version 0.1 stored do have them.
 */
function matchSpec(): JsonSchema {
  const spec = structuralSchema(matchResourceSchema);
  const seats = spec.properties?.seats ?? {};
  const sameSeats = `size(self.seats) == size(oldSelf.seats) && [${SEATS}].all(i, i >= size(self.seats) || ${sameSeat(seats.items ?? {}).join(' && ')})`;
  const same = (field: string): string => (field === 'seats' ? sameSeats : `self.${field} == oldSelf.${field}`);
  const fixed = Object.keys(matchResourceSchema.shape).filter((field) => !MUTABLE_FIELDS.includes(field));
  return withValidations(
    { ...spec, properties: { ...spec.properties, seats: withoutDefaults(seats) } },
    fixed.map((field) => ({
      rule: `has(self.${field}) ? has(oldSelf.${field}) && ${same(field)} : !has(oldSelf.${field})`,
      fieldPath: `.${field}`,
      message: 'it cannot change; delete this Match, or apply another that resumes it',
    })),
  );
}

function experimentSpec(): JsonSchema {
  const spec = structuralSchema(experimentSpecSchema);
  const suite = withValidations(spec.properties?.suite ?? {}, PROTOCOL_RULES);
  return { ...spec, properties: { ...spec.properties, suite } };
}

const DEFINITIONS: Definition[] = [
  {
    kind: 'Match',
    description: 'One Freeciv world with six seats, played to its end and ranked.',
    spec: matchSpec(),
    status: matchStatusSchema,
    columns: [
      column('ID', '.status.id'),
      column('Phase', '.status.phase'),
      column('Turn', '.status.turn', 'integer'),
      column('Pending', '.status.seatsPending'),
      column('Leader', '.status.leader'),
      readyColumn('Reason', 'reason'),
      column('Scenario', '.status.scenario', 'string', WIDE),
      readyColumn('Message', 'message', WIDE),
    ],
  },
  {
    kind: 'Player',
    description: "A model's or a policy's profile. A Match can seat it, and an Experiment can name it in its roster.",
    spec: structuralSchema(playerSpecSchema),
    status: playerStatusSchema,
    columns: [
      column('Player', '.spec.capabilities.playerName'),
      column('Model', '.spec.model.name'),
      column('Services', '.status.services', 'integer'),
      readyColumn('Reason', 'reason'),
      column('Fingerprint', '.status.fingerprint', 'string', WIDE),
      readyColumn('Message', 'message', WIDE),
    ],
  },
  {
    kind: 'Experiment',
    description: 'A suite played by a roster, as many matches.',
    spec: experimentSpec(),
    status: experimentStatusSchema.partial().extend({ observedGeneration: z.int(), conditions: conditionsSchema }),
    metadata: structuralSchema(z.object({ name: experimentNameSchema.optional() })),
    columns: [
      column('Phase', '.status.phase'),
      column('Planned', '.status.planned', 'integer'),
      column('Finished', '.status.finished', 'integer'),
      column('Running', '.status.running', 'integer'),
      column('Waiting for', '.status.waitingFor'),
      column('USD', '.status.spentUsd', 'number'),
      column('Message', '.status.message', 'string', WIDE),
    ],
  },
];

function manifestOf({ kind, description, spec, status, metadata, columns }: Definition): object {
  const { plural } = KINDS[kind];
  const properties = { metadata, spec, status: structuralSchema(status) };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${GROUP}`, annotations: { 'helm.sh/resource-policy': 'keep' } },
    spec: {
      group: GROUP,
      scope: 'Cluster',
      names: { kind, plural, singular: kind.toLowerCase(), categories: ['meerkat'] },
      versions: [
        {
          name: API_VERSION.split('/')[1],
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [...columns, column('Age', '.metadata.creationTimestamp', 'date')],
          schema: { openAPIV3Schema: { type: 'object', description, required: ['spec'], properties } },
        },
      ],
    },
  };
}

/** The text of each CRD, by file name. */
export function crdFiles(): Record<string, string> {
  const header = '# Generated from the zod schemas. To update it: npx vitest run test/operator/crds --update\n';
  return Object.fromEntries(
    DEFINITIONS.map((definition) => [
      `${KINDS[definition.kind].plural}.yaml`,
      header + stringify(manifestOf(definition), { aliasDuplicateObjects: false, lineWidth: 120, version: '1.1' }),
    ]),
  );
}
