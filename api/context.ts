import type { Context } from 'koa';
import type { Logger } from '../lib/log.ts';
import type { Keys } from '../lib/tokens/keys.ts';
import type { Painter } from '../match/painter.ts';
import type { MatchRuntime } from '../match/runtime.ts';
import type { Scenario } from '../match/scenario.ts';
import type { MatchStore } from '../match/store.ts';
import type { PublicFacts } from '../pages/summary.ts';

/** Who a verified credential says is calling. */
export interface Caller {
  name: string;
  groups: readonly string[];
}

/** What the API's routes work with. It is the same on one machine and in a cluster. */
export interface ApiContext {
  dataDirectory: string;
  runtime: MatchRuntime;
  /** Every stored match, deleted or not. */
  store: MatchStore<PublicFacts>;
  /** The version of Freeciv that matches run on. */
  engine: string;
  scenarios: readonly Scenario[];

  /** Where player services are registered; undefined where there are none. */
  redisUrl: string | undefined;
  log: Logger;
  keys: Keys;
  paint: Painter;
  /** Aborts once the server has closed. */
  closing: AbortSignal;
  /** Whether the request holds the harness credential. It refuses and logs nothing. */
  isHarness(ctx: Context): Promise<boolean>;
  /** Refuses with 401 or 403, and logs who was refused. */
  requireHarness(ctx: Context): Promise<Caller>;
  /** The same for a harness token in another group, such as one player's. */
  requireGroup(ctx: Context, group: string): Promise<Caller>;
}
