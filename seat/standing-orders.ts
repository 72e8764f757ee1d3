import * as z from 'zod';
import { stepSchema } from './actions.ts';

const steps = z.array(stepSchema);

export const standingOrdersSchema = z.object({
  units: z.array(z.object({ unit: z.int(), steps })).describe('The steps that each unit has yet to take.'),
  newUnits: z.array(z.object({ city: z.int().optional(), item: z.string().optional(), steps })),
  defaultQueue: z.array(z.string()),
  research: z.array(z.string()).describe('The technology that you chose last, then those queued after it.'),
});
export type StandingOrders = z.output<typeof standingOrdersSchema>;

export const NO_STANDING_ORDERS: StandingOrders = { units: [], newUnits: [], defaultQueue: [], research: [] };

export const hasStandingOrders = (orders: StandingOrders): boolean =>
  Object.values(orders).some(({ length }) => length > 0);

export const wakingSchema = z.object({
  since: z.int().describe('The turn that you ended with sleep.'),
  reasons: z.array(z.object({ kind: z.string(), text: z.string() })),
});
export type WakeReason = z.output<typeof wakingSchema>['reasons'][number];
