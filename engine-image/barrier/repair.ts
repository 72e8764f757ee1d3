import { mkdir } from 'node:fs/promises';
import { MatchDirectory } from '../../match/directory.ts';
import { SEATS } from '../../seat/seats.ts';
import { localEngines } from '../freeciv/process.ts';
import { countRecoveries } from './crash-loop.ts';
import { Game } from './game.ts';
import { readJournal, readWholeJournal } from './journal.ts';
import { lockMatch } from './lock.ts';
import { readInheritance } from './origin.ts';
import { publishJson } from './publish.ts';
import { replay } from './replay.ts';
import { playersIn } from './reported-players.ts';
import { scoreboardOf } from './scoreboard.ts';
import { TurnFiles, unreadable } from './turn-files.ts';

/** Long enough for another repair of a short match, or a barrier that is leaving. */
const LOCK_SECONDS = 5;

/** Replays a match, and writes again each file that follows from its journal and cannot be read. Gives their paths. */
export async function repairMatch(root: string): Promise<string[]> {
  const directory = new MatchDirectory(root);
  const manifest = await directory.manifest();
  if (!manifest) throw new Error(`${root} has no match.json; give a match's directory, DATA/matches/ID`);
  using _lock = await lockMatch(directory, LOCK_SECONDS);
  const { entries } = await readJournal(directory);
  for (const folder of ['saves', 'turns', 'final']) await mkdir(directory.path(folder), { recursive: true });

  const engine = new AbortController();
  try {
    const game = await Game.start(manifest, await readInheritance(directory, manifest), localEngines(), engine.signal);
    const files = new TurnFiles(directory, () => {});
    const rebuilt: string[] = [];
    await replay(game, entries, async () => void rebuilt.push(...(await files.mendTurn(game))));

    // The rest describes the journal's end, so that must be the true end.
    await readWholeJournal(directory, manifest.resumedTurn);
    const mend = async (readings: unknown[], write: () => unknown): Promise<void> => {
      const damaged = await unreadable(readings);
      if (damaged.length > 0) await write();
      rebuilt.push(...damaged);
    };
    await mend([directory.chatOfOpenTurn(game.turn)], () => files.openChat(game));
    await mend([directory.reportedPlayers()], () => publishJson(directory.reportedPlayersPath(), playersIn(entries)));
    if (game.over) {
      await mend([directory.closings(), ...SEATS.map((seat) => directory.lastObservation(seat))], () =>
        files.closing(game),
      );
    }
    await mend([directory.scoreboard()], () =>
      files.scoreboard({ ...scoreboardOf(game), recoveries: Math.max(0, countRecoveries(entries) - 1) }),
    );
    await files.written();
    return rebuilt;
  } finally {
    engine.abort();
  }
}
