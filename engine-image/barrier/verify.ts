import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { ifPresent, readJson } from '../../lib/files.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { hasOurSettings } from '../../match/formats/engine-settings.ts';
import { inFormat, MATCH_FIELDS } from '../../match/formats/fields.ts';
import type { Manifest } from '../../match/manifest.ts';
import { recapDifference } from '../../match/recap/difference.ts';
import { recapOf } from '../../match/recap/recap.ts';
import type { Scoreboard } from '../../match/scoreboard.ts';
import { engineVersion, localEngines } from '../freeciv/process.ts';
import { Game } from './game.ts';
import { readJournal } from './journal.ts';
import { faultOf } from './journal-rules.ts';
import { readInheritance } from './origin.ts';
import { replay } from './replay.ts';
import { scoreboardOf } from './scoreboard.ts';

/** Lines of a save that name the process that wrote it, or time it, and say nothing of the game. */
const INCIDENTAL = /^(?:username|ranked_username|last_turn_change_time|phase_seconds|id)=.*$/gm;

const essence = (save: Buffer): string => save.toString('latin1').replace(INCIDENTAL, '');
const agree = ({ format }: Manifest, what: string, stored: unknown, replayed: unknown): boolean =>
  isDeepStrictEqual(stored, inFormat(MATCH_FIELDS[format], what, replayed, stored));

async function expectFile(turn: number, what: string, matches: () => Promise<boolean>): Promise<void> {
  const same = await matches().catch((error: Error) => {
    throw new Error(`turn ${turn}: ${what} cannot be read: ${error.message}; "meerkat repair" writes it again`);
  });
  if (!same) throw new Error(`turn ${turn}: ${what} differs from the replay`);
}

/** A bundle leaves saves and maps out, so they are checked where they are present. */
async function checkTurn(directory: MatchDirectory, game: Game): Promise<void> {
  const { turn } = game.record;
  if (turn === game.manifest.resumedTurn) return;
  await expectFile(turn, 'the record', async () =>
    agree(game.manifest, 'record', await directory.record(turn), game.record),
  );
  if (existsSync(directory.viewsPath(turn))) {
    await expectFile(turn, 'the map', async () => isDeepStrictEqual(await directory.views(turn), game.turnViews()));
  }
  if (existsSync(directory.savePath(turn))) {
    const replayed = await game.session.save();
    await expectFile(turn, 'the save', async () => essence(await directory.save(turn)) === essence(replayed));
  }
}

async function checkResult(directory: MatchDirectory, game: Game): Promise<Scoreboard> {
  const { turn } = game.record;
  const stored = await directory.scoreboard();
  if (stored?.phase !== 'Finished') {
    throw new Error(`the match did not finish, so it has no result to verify; its journal replays up to turn ${turn}`);
  }
  if (!game.over) throw new Error(`turn ${turn}: the journal ends here, before the match does`);
  const extra = [await directory.latestTurnOnDisk(), ...(await directory.savedTurns())].find((later) => later > turn);
  if (extra) throw new Error(`turn ${extra}: there are files of a turn that was never played`);
  await expectFile(turn, 'the final scoreboard', async () =>
    agree(game.manifest, 'scoreboard', stored, { ...scoreboardOf(game), recoveries: stored.recoveries }),
  );
  return stored;
}

async function checkRecap(directory: MatchDirectory, manifest: Manifest, scoreboard: Scoreboard): Promise<void> {
  const stored = await ifPresent(readJson(directory.recapPath())).catch((error: Error) => {
    throw new Error(`recap.json cannot be read: ${error.message}`);
  });
  const difference =
    stored !== undefined &&
    recapDifference(stored, await recapOf(directory, manifest, scoreboard, Object(stored).format));
  if (!difference) return;
  const turn =
    difference.turn ?? (difference.field === 'standings' ? scoreboard.turn + 1 : (manifest.resumedTurn ?? 1));
  throw new Error(`turn ${turn}: "${difference.field}" in recap.json differs from the replay`);
}

/** Replays a journal on a fresh engine, and refuses what no barrier would have written. Gives the game as it ends. */
export async function replayStored(
  directory: MatchDirectory,
  manifest: Manifest,
  onTurn: (game: Game) => Promise<void> = async () => {},
): Promise<Game> {
  const { entries } = await readJournal(directory);
  const running = new AbortController();
  try {
    const game = await Game.start(manifest, await readInheritance(directory, manifest), localEngines(), running.signal);
    await replay(game, entries, () => onTurn(game), faultOf);
    return game;
  } finally {
    running.abort();
  }
}

/** Replays a match on a fresh engine. Throws at the first turn that differs; gives a sentence on what held. */
export async function verifyMatch(root: string): Promise<string> {
  const directory = new MatchDirectory(root);
  const manifest = await directory.manifest();
  if (!manifest) throw new Error(`${root} has no match.json; give a match's directory, or a bundle's`);
  const { id, resumedFrom, resumedTurn = 1 } = manifest;
  if (!hasOurSettings(manifest)) {
    throw new Error(`turn ${resumedTurn}: the engine settings in match.json are not those of its scenario and seed`);
  }
  const engine = await engineVersion();
  if (engine !== manifest.engine)
    throw new Error(
      `the match was played on Freeciv ${manifest.engine}, and ${engine} is installed; verify it with the former`,
    );
  const game = await replayStored(directory, manifest, (game) => checkTurn(directory, game));
  await checkRecap(directory, manifest, await checkResult(directory, game));
  const inherited = resumedFrom ? ` What came before is inherited from match ${resumedFrom}; verify that too.` : '';
  return `Match ${id}: turns ${resumedTurn} to ${game.turn} replay to the recorded standings.${inherited}`;
}
