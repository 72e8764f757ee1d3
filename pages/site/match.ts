import { copyFile } from 'node:fs/promises';
import type { MatchDirectory } from '../../match/directory.ts';
import type { Manifest } from '../../match/manifest.ts';
import type { Recap, RecapSeat } from '../../match/recap/format.ts';
import { MEDIA_FILES, renderState } from '../../match/recap/media.ts';
import { recapOf } from '../../match/recap/recap.ts';
import type { Transcript } from '../../match/transcript/reader.ts';
import { viewOf } from '../../match/views.ts';
import { ROLES, SEATS } from '../../seat/seats.ts';
import { mapSvg } from '../map.tsx';
import { matchPage } from '../match/index.tsx';
import { seatPage, turnPage } from '../seat/index.tsx';
import { SeatRecord } from '../seat/record.ts';
import type { Summary } from '../summary.ts';
import { PATHS, type SiteFiles } from './files.ts';

function* jsonLines(transcript: Transcript): Generator<string> {
  for (const entry of transcript.entries()) yield `${JSON.stringify(entry)}\n`;
}

function withoutTranscripts(recap: Recap): Recap {
  const strip = ({ reportedByDriver }: RecapSeat) =>
    Object.fromEntries(Object.entries(reportedByDriver).map(([role, { player, usage }]) => [role, { player, usage }]));
  return { ...recap, seats: recap.seats.map((seat) => ({ ...seat, reportedByDriver: strip(seat) })) };
}

/** Writes all the pages, maps and videos of a match whose world is no secret. */
export async function writeMatch(
  site: SiteFiles,
  directory: MatchDirectory,
  manifest: Manifest,
  summary: Summary,
  transcripts: boolean,
): Promise<void> {
  const { id } = manifest;
  const whole = await recapOf(directory, manifest, summary.scoreboard);
  const recap = transcripts ? whole : withoutTranscripts(whole);
  const hasVideos = recap.history.length > 0 && (await renderState(directory)).state === 'rendered';
  await site.write(PATHS.recap(id), JSON.stringify(recap));
  await site.page(PATHS.match(id), matchPage({ summary, recap, videos: hasVideos ? 'rendered' : 'unpublished' }));
  for (const name of hasVideos ? MEDIA_FILES : [])
    await copyFile(directory.path('media', name), await site.place(PATHS.media(id, name)));

  const records = await Promise.all(SEATS.map((seat) => SeatRecord.read(directory, recap, seat)));
  for (const record of records) {
    await site.page(PATHS.seat(id, record.seat), await seatPage(record));
    for (const role of ROLES) {
      const [transcript, reported] = [record.transcripts[role], recap.seats[record.seat]?.reportedByDriver[role]];
      if (transcript && reported) await site.write(PATHS.transcript(id, reported), jsonLines(transcript));
    }
  }
  for (const { turn, final } of recap.history) {
    const views = await directory.views(turn);
    const maps = (hasVideos ? SEATS : [null, ...SEATS]).map((viewer) =>
      site.write(PATHS.map(id, viewer, turn), mapSvg(viewOf(views, viewer))),
    );
    const pages = (final ? [] : records).map((record) =>
      site.page(PATHS.turn(id, record.seat, turn), turnPage(record, turn, viewOf(views, record.seat))),
    );
    await Promise.all([...maps, ...pages]);
  }
}
