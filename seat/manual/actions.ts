import * as z from 'zod';
import { clauseSchema, SENT_ACTIONS } from '../actions.ts';
import type { RoleProtocol } from '../protocol.ts';
import type { TurnModeName } from '../turn-mode.ts';
import { sealedManual } from './sealed.ts';

/** What decides which actions a role has. */
export interface Allowances {
  protocol?: Partial<RoleProtocol>;
  turnMode?: TurnModeName;
}
type ActionVariant = (typeof SENT_ACTIONS)[number];

/** The schemas of the actions that a role's protocol and the turn mode permit. */
export function allowedActions({ protocol: { allowMagic, allowLottery } = {}, turnMode }: Allowances): ActionVariant[] {
  const barred = [!allowMagic && 'magic', !allowLottery && 'lottery', turnMode !== 'sealed' && 'cancel'];
  return SENT_ACTIONS.filter((action) => !barred.includes(action.shape.type.value));
}

function fieldText(name: string, schema: z.core.$ZodType, mark = ''): string {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return fieldText(name, schema.unwrap(), '?');
  if (schema instanceof z.ZodEnum) return `${name}${mark}: ${schema.options.join('|')}`;
  return `${name}${mark}${schema instanceof z.ZodArray ? '[]' : ''}`;
}

/** `unit, name?, job: road|mine` */
const fieldsText = (shape: z.ZodRawShape): string =>
  Object.entries(shape)
    .map(([name, schema]) => fieldText(name, schema))
    .join(', ');

function actionLine({ shape: { type, ...fields }, description }: ActionVariant): string {
  return `- \`${type.value}(${fieldsText(fields)})\` ${description}`;
}

/** For one role of one match. */
export function actionReference(allowances: Allowances = {}): string {
  return allowances.turnMode === 'sealed'
    ? `${actionList(allowances, 'Actions are taken in order.')}\n\n${sealedManual()}`
    : actionList(allowances, 'Actions apply at once and in order.');
}

export function actionList(allowances: Allowances, timing: string): string {
  return `## Actions

An action is a JSON object with \`type\` and the fields shown (\`?\` is optional): \`{"type":"goto","unit":104,"x":12,"y":7}\`. \`unit\` and \`city\` are ids, or lists of ids to give many one order, \`seat\` and \`to\` are seat numbers, and names match in any letter case. ${timing} A refused one says why, counts as illegal and does not stop the rest. x grows east and wraps around; y grows south, so N is y-1.

${allowedActions(allowances).map(actionLine).join('\n')}

A clause is \`{${fieldsText(clauseSchema.shape)}}\`. \`from\` is who gives, \`me\` by default: \`[{"type":"peace"},{"type":"gold","from":"them","amount":30}]\`. \`vision\` shares sight from then on; \`map\` and \`seamap\` share it once.`;
}
