import * as z from 'zod';

/** How one role takes part in a match. */
export const roleProtocolSchema = z.strictObject({
  communicationStyle: z.enum(['sync', 'async']).default('sync'),
  playingAlone: z.boolean().optional().describe('When given, it must agree with whether the seat has an expert.'),
  includeManual: z.boolean().default(true),
  feedbackAfterAction: z.boolean().default(true),
  allowMagic: z.boolean().default(false),
  allowLottery: z.boolean().default(false),
});
export type RoleProtocol = z.output<typeof roleProtocolSchema>;

export interface SeatProtocols {
  defuser: RoleProtocol;
  expert?: RoleProtocol | undefined;
}

/** The rules that tie a seat's two protocols together. */
export function checkProtocols({ defuser, expert }: SeatProtocols, context: z.RefinementCtx): void {
  const refuse = (path: string[], message: string): void => context.addIssue({ code: 'custom', path, message });
  if (expert?.playingAlone) refuse(['expert', 'playingAlone'], 'an expert cannot play alone; set it to false');
  if (expert && defuser.playingAlone) {
    refuse(['defuser', 'playingAlone'], 'a solo defuser cannot have an expert; set it to false or remove expert');
  }
  if (!expert && defuser.playingAlone === false) {
    refuse(['defuser', 'playingAlone'], 'a defuser with no expert plays alone; set it to true or add expert');
  }
  if (expert && expert.communicationStyle !== defuser.communicationStyle) {
    refuse(
      ['expert', 'communicationStyle'],
      `both roles need one style; the defuser's is ${defuser.communicationStyle}`,
    );
  }
}

export const seatProtocolsSchema = z
  .strictObject({ defuser: roleProtocolSchema.prefault({}), expert: roleProtocolSchema.optional() })
  .superRefine(checkProtocols);

export const SOLO: SeatProtocols = seatProtocolsSchema.parse({});
