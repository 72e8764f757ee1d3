import type { Logger } from '../../lib/log.ts';
import type { Capabilities } from '../../match/profile/capabilities.ts';
import type { ModelChoice } from '../../match/profile/schema.ts';
import type { SeatClient } from '../../seat/client.ts';
import type { Seating } from '../../seat/endpoints.ts';
import type { Briefing } from './briefing.ts';
import type { Connection } from './provider/connection.ts';
import type { Reporter } from './reporter.ts';

/** One model, briefed for one role. */
export interface BriefedModel {
  model: ModelChoice;
  seating: Seating;
  capabilities: Capabilities;
  briefing: Briefing;
  connection: Connection;
  reporter: Reporter;
  log: Pick<Logger, 'warn'>;
  /** Told of the settings that the provider's SDK dropped or changed. */
  onWarnings(warnings: string[]): void;
}

/** A briefed model with a seat in a match. */
export interface ModelPlayer extends BriefedModel {
  client: SeatClient;
}
