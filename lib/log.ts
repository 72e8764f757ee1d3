import { destination, type Logger, pino } from 'pino';

export type { Logger };

/** JSON lines on stderr, which leaves stdout to a command's result. */
export function createLogger(name: string): Logger {
  return pino({ name, level: process.env.MEERKAT_LOG_LEVEL ?? 'info', base: null }, destination({ fd: 2, sync: true }));
}
