// A scripted arena is killed on turn 120, and replayed from its journal.
import { SEATS } from '../../seat/seats.ts';
import { ARENA, startMatch } from '../support/barrier.ts';
import { playScripted } from '../support/policies.ts';
import { cpuMsOf, descendants } from '../support/processes.ts';
import { meerkat } from '../support/server.ts';
import { timed } from './measure.ts';

export default async () => {
  await using match = await startMatch({ scenario: ARENA, seed: 77, turns: ARENA.turns + 5 });
  const engineMs = () => cpuMsOf(descendants(match.process.pid, 'engine')[0]);
  const enough = new AbortController();
  const playing = playScripted(match, SEATS, enough.signal);
  await match.until(({ turn }) => turn >= ARENA.turns);
  enough.abort();
  await playing;
  const inPlay = engineMs();

  await match.kill();
  const recovery = await timed(() => match.start());
  const inReplay = engineMs();

  await match.endTurns(6);
  const verification = await timed(() => meerkat(['verify', match.directory.root]));
  if (verification.value.code !== 0) throw new Error(verification.value.stderr);

  return [
    { name: "the engine's CPU for 120 played turns", value: inPlay / 1000, unit: 's' },
    { name: 'recovery, from a new barrier to an open turn', value: recovery.ms / 1000, unit: 's' },
    { name: '  against the engine in play', value: recovery.ms / inPlay, unit: 'x', target: { atMost: 1.3 } },
    { name: '  against the engine in the replay, which saves nothing', value: recovery.ms / inReplay, unit: 'x' },
    { name: 'meerkat verify', value: verification.ms / 1000, unit: 's' },
  ];
};
