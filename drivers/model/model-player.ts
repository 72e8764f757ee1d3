import type { Logger } from '../../lib/log.ts';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import type { Prices } from '../../match/profile/schema.ts';
import type { SeatClient } from '../../seat/client.ts';
import type { Seating } from '../../seat/endpoints.ts';
import type { Briefing } from './briefing.ts';
import type { Connection } from './provider/connection.ts';
import type { UsageLog } from './usage-log.ts';

/** One model in one role of one match. */
export interface ModelPlayer {
  client: SeatClient;
  seating: Seating;
  capabilities: Capabilities;
  prices: Prices | undefined;
  briefing: Briefing;
  connection: Connection;
  usageLog: UsageLog;
  log: Logger;
}
