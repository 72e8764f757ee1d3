import type { Logger } from '../../core/log.ts';
import type { Capabilities } from '../../core/profile/capabilities.ts';
import type { Prices } from '../../core/profile/schema.ts';
import type { SeatClient } from '../seat-client.ts';
import type { Briefing } from './briefing.ts';
import type { Ledger } from './ledger.ts';
import type { Connection } from './provider/connection.ts';
import type { Seating } from './tools.ts';

/** One model in one role of one match. */
export interface Player {
  client: SeatClient;
  seating: Seating;
  capabilities: Capabilities;
  prices: Prices | undefined;
  briefing: Briefing;
  connection: Connection;
  ledger: Ledger;
  log: Logger;
}
