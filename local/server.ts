import type { Logger } from '../lib/log.ts';
import type { Keys } from '../lib/tokens/keys.ts';
import type { LocalRuntime } from './runtime.ts';

/** The API, served on this machine's runtime. */
export interface LocalServer {
  url: string;
  keys: Keys;
  log: Logger;
  runtime: LocalRuntime;
  /** Leaves no process behind. */
  close(): Promise<void>;
}
