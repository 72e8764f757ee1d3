import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { chmod, readdir, rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { startDriver } from '../../local/driver.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { profileOfChallenger } from '../../match/profile/read.ts';
import { SeatClient } from '../../seat/client.ts';
import { descendants, environmentOf } from '../support/processes.ts';
import { scratchDirectory, startServer } from '../support/server.ts';
import { dice } from './dice.ts';
import { audit, playAsWitness } from './witness.ts';

export const VICTIMS = ['engine', 'barrier', 'api', 'driver'];
const DRIVEN_SEATS = 2;

/** A `meerkat serve` that comes back on the same port when it is killed, as under a service manager. */
async function startHost() {
  const [dataDirectory, temporary] = await Promise.all([scratchDirectory(), scratchDirectory()]);
  await chmod(temporary, 0o755);
  const options = { dataDirectory, env: { TMPDIR: temporary }, render: false };
  const host = {
    temporary,
    server: await startServer(options),
    async kill() {
      await host.server.stop('SIGKILL');
      host.server = await startServer({ ...options, port: new URL(host.server.url).port });
    },
    /** The body of a harness call, retried as a harness would. */
    async ask(...call) {
      for (; ; await sleep(100)) {
        const { status = 503, body } = await host.server.harness(...call).catch(() => ({}));
        if (status === 200) return body;
        assert.equal(status, 503, body?.error);
      }
    },
    async [Symbol.asyncDispose]() {
      await host.server.stop();
      for (const folder of [dataDirectory, temporary]) await rm(folder, { recursive: true, force: true });
    },
  };
  return host;
}

/** The running processes of one kind that belong to a match. */
function processesOf(host, { match, seats }, victim) {
  const having = (test) => (child) => {
    try {
      return test(environmentOf(child));
    } catch {
      return false; // It has just ended.
    }
  };
  if (victim === 'driver') {
    return descendants(process.pid, 'drive').filter(
      having((env) => seats.some(({ token }) => token === env.MEERKAT_TOKEN)),
    );
  }
  // An engine's home is in a folder named after its match.
  return descendants(host.server.pid, victim).filter(having((env) => (env.MEERKAT_MATCH ?? env.HOME).includes(match)));
}

/** False if there was no such process at that moment. */
async function kill(host, created, victim, pick) {
  if (victim === 'api') return host.kill().then(() => true);
  const child = pick(processesOf(host, created, victim));
  try {
    return child !== undefined && process.kill(child.pid, 'SIGKILL');
  } catch {
    return false;
  }
}

/**
 * Plays matches, `atOnce` at a time, until `kills` processes have been sent SIGKILL, and then to their ends. A kill
 * comes some milliseconds after some number of moves, so the run has the same shape on a machine of any speed.
 */
export async function faultRun({ seed, kills, atOnce, turns, movesBetweenKills }) {
  await using host = await startHost();
  const { url, dataDirectory } = host.server;
  const { below, chance, pick } = dice(seed);
  const profile = await profileOfChallenger('scripted');
  const progress = new EventEmitter();
  const ending = new AbortController();
  const { signal } = ending;
  const report = { killed: [], matches: 0, moves: 0, recoveries: 0, faults: [] };

  async function playMatch() {
    const order = { scenario: 'arena-short', seed: seed + report.matches++, turns, turnDeadlineSeconds: 100 };
    const challengers = [...'abcdef'];
    const created = await host.ask(
      'POST',
      '/bench/matches',
      { ...order, challengers },
      { 'idempotency-key': randomUUID() },
    );
    const witnessed = await Promise.all(
      created.seats.map(({ seat, token }) =>
        seat < DRIVEN_SEATS
          ? startDriver({ url, token, profile, signal })
          : playAsWitness(new SeatClient({ url, token, signal }), () => progress.emit('move', created)),
      ),
    );
    let scoreboard;
    while (!scoreboard?.done) scoreboard = await host.ask('GET', `/bench/matches/${created.match}?wait=60`);
    report.moves += witnessed.flatMap((moves) => moves ?? []).length;
    report.recoveries += scoreboard.recoveries;
    await audit(MatchDirectory.of(dataDirectory, created.match), scoreboard, witnessed).catch(({ message }) =>
      report.faults.push(`seed ${order.seed}: ${message}`),
    );
  }

  async function keepPlaying() {
    while (report.killed.length < kills) await playMatch();
  }

  /** Goes through the victims in turn. One kill in three is followed by the next while the match still recovers. */
  async function keepKilling() {
    const strike = async (created, withinMs) => {
      await sleep(below(withinMs));
      const victim = VICTIMS[(seed + report.killed.length) % VICTIMS.length];
      if (report.killed.length < kills && (await kill(host, created, victim, pick))) report.killed.push(victim);
    };
    while (report.killed.length < kills) {
      let created;
      for (let moves = below(2 * movesBetweenKills); moves >= 0; moves--)
        [created] = await once(progress, 'move', { signal });
      await strike(created, 50);
      if (chance(1 / 3)) await strike(created, 800);
    }
  }

  const killing = keepKilling();
  try {
    await Promise.all([killing, ...Array.from({ length: atOnce }, keepPlaying)]);
  } finally {
    ending.abort();
    await killing.catch(() => {});
  }
  await host.server.stop();
  const litter = (await readdir(host.temporary)).filter((name) => name.startsWith('meerkat'));
  return { ...report, litter };
}
