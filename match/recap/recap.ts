import { relative } from 'node:path';
import { playerName, ROLES, SEATS, seatColour } from '../../seat/seats.ts';
import type { MatchDirectory } from '../directory.ts';
import { momentsOfFormat1 } from '../formats/moments-1.ts';
import type { Manifest } from '../manifest.ts';
import type { Row, Scoreboard } from '../scoreboard.ts';
import { storedScoreboard } from '../stored-scoreboard.ts';
import { transcriptFile } from '../transcript/reader.ts';
import type { TurnRecord } from '../turn-record.ts';
import { Actors, Cast, stintsOf } from './cast.ts';
import { RECAP_FORMAT, type Recap, type RecapSeat } from './format.ts';
import { videoName } from './media.ts';
import { momentsOf } from './moments/index.ts';

async function reportsOf(directory: MatchDirectory, rows: Row[]): Promise<RecapSeat['reportedByDriver'][]> {
  const players = await directory.reportedPlayers();
  const reports = SEATS.map((): RecapSeat['reportedByDriver'] => ({}));
  for (const { seat, reported } of rows) {
    for (const role of ROLES) {
      const file = await transcriptFile(directory, seat, role);
      const served = directory.transcriptPath(seat, role);
      const report = {
        player: players[seat]?.[role],
        usage: reported?.[role],
        transcript: file && relative(directory.root, served),
        ...(file && file !== served && { transcriptFile: relative(directory.root, file) }),
      };
      if (Object.values(report).some(Boolean)) reports[seat] = { ...reports[seat], [role]: report };
    }
  }
  return reports;
}

function seatsOf(manifest: Manifest, records: TurnRecord[], reports: RecapSeat['reportedByDriver'][]): RecapSeat[] {
  return manifest.seats.map((spec, seat) => {
    const start = records[0]?.starts?.find((candidate) => candidate.seat === seat);
    return {
      seat,
      player: playerName(seat),
      colour: seatColour(seat),
      ...spec,
      start: start ? { x: start.x, y: start.y, continent: start.continent, land: start.land } : null,
      playedBy: stintsOf(records, seat),
      reportedByDriver: reports[seat] ?? {},
    };
  });
}

const lacksBetrayer = ({ turn, events }: TurnRecord, { resumedTurn = 0 }: Manifest): boolean =>
  turn > resumedTurn &&
  events.some((event) => event.kind === 'relation' && event.to === 'war' && event.from !== 'no_contact' && !event.how);

/** An earlier `format` is for verifying what was stored in it. */
export async function recapOf(
  directory: MatchDirectory,
  manifest: Manifest,
  scoreboard: Scoreboard,
  format: number = RECAP_FORMAT,
): Promise<Recap> {
  const { id, turns, ...spec } = manifest;
  const { phase, done, ending, error, rank: standings } = scoreboard;

  let records = await directory.records();
  // Only a replay shows who broke a treaty in a match of format 1.
  if (records.some((record) => lacksBetrayer(record, manifest)) && (await directory.upgradeRecords()))
    records = await directory.records();
  const latest = records.at(-1);
  if (latest && !latest.final) latest.chat.push(...(await directory.chatOfOpenTurn(latest.turn)));
  const seats = seatsOf(manifest, records, await reportsOf(directory, standings));
  const history = records.map(({ turn, year, final, seats }) => ({ turn, year, ...(final && { final }), seats }));

  const cast = { ...spec, seats, standings };
  const story = { phase, ending, standings, history, records, cast: new Cast(cast), actors: new Actors(cast) };
  return {
    ...spec,
    format,
    match: id,
    phase,
    done,
    ending,
    error,
    turns: history.length,
    turnLimit: turns,
    standings,
    seats,
    history,
    moments: format === 1 ? momentsOfFormat1(story) : momentsOf(story),
    relations: records
      .flatMap(({ events }) => events.filter((event) => event.kind === 'relation'))
      .map(({ kind, ...change }) => change),
    chat: records.flatMap(({ chat }) => chat),
    media: { world: videoName(null), seats: SEATS.map(videoName) },
  };
}

/** The story so far. It depends on the directory's files alone, and is undefined until the barrier has started. */
export async function buildRecap(directory: MatchDirectory): Promise<Recap | undefined> {
  const manifest = await directory.manifest();
  return manifest && recapOf(directory, manifest, await storedScoreboard(directory, manifest));
}
