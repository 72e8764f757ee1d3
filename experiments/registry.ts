import { EventEmitter, once } from 'node:events';
import { Redis } from 'ioredis';
import { Refusal } from '../lib/refusal.ts';
import type { PlayerRecord } from '../seat/report.ts';
import type { Isolation } from './credential.ts';
import { type Assignment, type Heartbeat, type Instruction, outstanding } from './heartbeat.ts';

/** A player service that is alive. */
export interface Service {
  /** Holds the player's name, so one player's credential cannot speak for another's service. Empty for an image. */
  key: string;
  player: PlayerRecord;
  isolation: Isolation;
  /** What it plays or has been told to play. Null while it is idle. */
  post: Assignment | null;
}

const SERVICES_PER_PLAYER = 4096;
const BEATS_TO_LIVE = 5;

const PLAYERS = 'meerkat:players';
const CHANNEL = 'meerkat:instructed';
const servicesOf = (player: string): string => `meerkat:services:${player}`;
const heartbeatOf = (service: string): string => `meerkat:heartbeat:${service}`;
const instructionOf = (service: string): string => `meerkat:instruction:${service}`;
const parse = <Value>(json: string | null | undefined): Value | null => JSON.parse(json ?? 'null');

/** A client that reconnects only when used, repeats no command, and keeps no process alive. */
function onDemand(url: string): Redis {
  const redis = new Redis(url, {
    lazyConnect: true,
    retryStrategy: null,
    autoResubscribe: false,
    autoResendUnfulfilledCommands: false,
    commandTimeout: 5000,
  });
  return redis.on('connect', () => redis.stream.unref());
}

function connected(redis: Redis): Redis {
  if (redis.status === 'wait' || redis.status === 'end') redis.connect().catch(() => {});
  return redis;
}

/** Heartbeats and instructions, in Redis. Every method throws a 503 Refusal while Redis is away. */
export class ServiceRegistry {
  /** The longest that a service goes without a heartbeat. */
  readonly beatMs = Number(process.env.MEERKAT_HEARTBEAT_SECONDS ?? 2) * 1000;
  private readonly redis: Redis;
  private readonly subscriber: Redis;
  private readonly instructed = new EventEmitter().setMaxListeners(0);
  private lastFault = '';

  /** Takes a `redis://` or `rediss://` URL, or the path of a Unix socket. */
  constructor(url: string) {
    this.redis = onDemand(url)
      .on('error', (error) => (this.lastFault = error.message))
      .on('ready', () => (this.lastFault = ''));
    // Only a short cut: without the message, a service learns of its instruction at the end of the beat.
    this.subscriber = onDemand(url)
      .on('error', () => {})
      .on('ready', () => this.subscriber.subscribe(CHANNEL).catch(() => {}))
      .on('message', (_channel, key) => this.instructed.emit(key));
  }

  /** Notes that the service is alive, and waits up to one beat for something that it should do. */
  beat(id: string, heartbeat: Heartbeat, isolation: Isolation, signal: AbortSignal): Promise<Instruction | undefined> {
    return this.using(async (redis) => {
      const { name } = heartbeat.player;
      const key = `${id}:${name}`;
      const waited = AbortSignal.any([signal, AbortSignal.timeout(this.beatMs)]);
      connected(this.subscriber);
      const woken = once(this.instructed, key, { signal: waited }).catch(() => undefined);

      const [, , live] = await Promise.all([
        redis.sadd(PLAYERS, name),
        redis.zremrangebyscore(servicesOf(name), 0, Date.now() - 60_000 - this.lifeMs),
        redis.zcard(servicesOf(name)),
      ]);
      if (live >= SERVICES_PER_PLAYER && (await redis.zscore(servicesOf(name), key)) === null) {
        throw new Refusal(429, `${name} already has ${SERVICES_PER_PLAYER} services; stop some`, {
          retryAfterSeconds: 10,
        });
      }
      const [waiting] = await Promise.all([
        redis.get(instructionOf(key)),
        redis.zadd(servicesOf(name), Date.now(), key),
        redis.set(heartbeatOf(key), JSON.stringify({ ...heartbeat, isolation }), 'PX', this.lifeMs),
      ]);
      const due = outstanding(parse(waiting), heartbeat);
      if (due) return due;
      await woken;
      return outstanding(parse(await redis.get(instructionOf(key))), heartbeat);
    });
  }

  /** For a service that is shutting down, so that nobody waits for its heartbeat to lapse. */
  async leave(id: string, player: string): Promise<void> {
    await this.using((redis) => redis.del(heartbeatOf(`${id}:${player}`)));
  }

  services(): Promise<Service[]> {
    return this.using(async (redis) => {
      const players = await redis.smembers(PLAYERS);
      const keys = (await Promise.all(players.map((name) => redis.zrange(servicesOf(name), '0', '-1')))).flat();
      if (keys.length === 0) return [];
      const stored = await redis.mget(keys.flatMap((key) => [heartbeatOf(key), instructionOf(key)]));
      const services = keys.flatMap((key, index): Service[] => {
        const heartbeat = parse<Heartbeat & { isolation: Isolation }>(stored[2 * index]);
        if (!heartbeat) return [];
        const { player, isolation, busy, post } = heartbeat;
        const due = outstanding(parse(stored[2 * index + 1]), heartbeat);
        return [{ key, player, isolation, post: due?.post ?? (busy ? post : null) }];
      });
      // Latest heartbeat first: a service that has just died is then the last to be chosen.
      return services.reverse();
    });
  }

  async instruct(service: Service, instruction: Instruction): Promise<void> {
    await this.using((redis) =>
      Promise.all([
        redis.set(instructionOf(service.key), JSON.stringify(instruction), 'PX', 2 * this.lifeMs),
        redis.publish(CHANNEL, service.key),
      ]),
    );
  }

  close(): void {
    this.redis.disconnect();
    this.subscriber.disconnect();
  }

  private get lifeMs(): number {
    return Math.ceil(BEATS_TO_LIVE * this.beatMs);
  }

  private async using<Value>(work: (redis: Redis) => Promise<Value>): Promise<Value> {
    try {
      return await work(connected(this.redis));
    } catch (error) {
      if (error instanceof Refusal) throw error;
      // A server that vanished without closing the connection would otherwise time out for ever.
      if (this.redis.status === 'ready') for (const client of [this.redis, this.subscriber]) client.stream?.destroy();
      const cause = this.lastFault || (error as Error).message;
      throw new Refusal(503, `Redis is away (${cause}); matches in play go on`, { retryAfterSeconds: 1 });
    }
  }
}
