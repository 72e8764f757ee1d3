import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { EndWatch } from '../match/end-watch.ts';
import type { Profile } from '../match/profile/schema.ts';
import type { Scoreboard } from '../match/scoreboard.ts';
import { currentScoreboard } from '../match/stored-scoreboard.ts';
import { SeatClient } from '../seat/client.ts';
import { LIMITS } from '../seat/limits.ts';
import type { Role } from '../seat/seats.ts';
import { mintMatchToken } from '../seat/token.ts';
import { startDriver } from './driver.ts';
import type { LocalServer } from './server.ts';

/** How long drivers get, once the match is done, to leave by themselves. */
const LEAVE_MS = 5000;

export interface PlayOptions {
  server: LocalServer;
  dataDirectory: string;
  id: string;
  /** By seat; undefined where the engine plays. */
  roster: readonly (Profile | undefined)[];
  experts?: readonly (Profile | undefined)[] | undefined;
  signal: AbortSignal;
  say(line: string): void;
  /** Told of the scoreboard several times a second. */
  onProgress?: ((scoreboard: Scoreboard) => void) | undefined;
}

/** A seat whose driver cannot run is given up, so that the others do not wait out its deadline. */
async function driveSeat(
  { server, dataDirectory, id, signal, say }: PlayOptions,
  seat: number,
  role: Role,
  profile: Profile,
): Promise<void> {
  const token = await mintMatchToken(server.keys.match, { match: id, seat, role, generation: 0 });
  const access = { url: server.url, token, signal };
  try {
    await startDriver({ ...access, profile, dataDirectory });
  } catch (error) {
    if (role === 'expert') return say(`seat ${seat} has lost its expert, because ${(error as Error).message}`);
    say(`seat ${seat} forfeits, because ${(error as Error).message}`);
    await new SeatClient(access).move({ actions: [{ type: 'forfeit' }] });
  }
}

async function followToEnd({
  server: { runtime },
  dataDirectory,
  id,
  signal,
  onProgress,
}: PlayOptions): Promise<Scoreboard> {
  const ends = new EndWatch(runtime);
  for (;;) {
    await ends.wait(id, onProgress ? 0.2 : LIMITS.waitSeconds, signal);
    signal.throwIfAborted();
    const handle = await runtime.find(id);
    if (!handle) throw new Error(`match ${id} was deleted while it was being played`);
    const scoreboard = await currentScoreboard(dataDirectory, handle);
    if (scoreboard.done) return scoreboard;
    onProgress?.(scoreboard);
  }
}

/** Starts a driver for each seat of a match, and gives its final scoreboard. */
export async function playToEnd(given: PlayOptions): Promise<Scoreboard> {
  const over = new AbortController();
  const options = { ...given, signal: AbortSignal.any([given.signal, over.signal]) };
  setMaxListeners(0, options.signal);
  const drivers = Promise.allSettled([
    ...given.roster.map((profile, seat) => profile && driveSeat(options, seat, 'defuser', profile)),
    ...(given.experts ?? []).map((profile, seat) => profile && driveSeat(options, seat, 'expert', profile)),
  ]);
  try {
    const scoreboard = await followToEnd(options);
    await Promise.race([drivers, delay(LEAVE_MS, undefined, { ref: false })]);
    return scoreboard;
  } finally {
    over.abort();
    await drivers;
  }
}
