import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { planExperiment } from '../../experiments/planning/history.ts';
import { experimentSpecSchema } from '../../experiments/schema.ts';
import { MatchDirectory } from '../../match/directory.ts';
import { playerRecord } from '../../match/profile/fingerprint.ts';
import { API_VERSION, profileSchema } from '../../match/profile/schema.ts';
import { rankSeats } from '../../match/ranking.ts';
import { BUILT_IN_SCENARIOS } from '../../match/scenario.ts';
import { blankScoreboard } from '../../match/scoreboard.ts';
import { ANCHOR } from '../../seat/seats.ts';

export const playerDocument = (playerName, { capabilities = {}, ...spec } = { policy: 'idle' }) => ({
  apiVersion: API_VERSION,
  kind: 'Player',
  metadata: { name: playerName },
  spec: { ...spec, capabilities: { playerName, ...capabilities } },
});

export const profile = (name, spec = undefined) => profileSchema.parse(playerDocument(name, spec));

export function experimentDocument({ name = 'trial', suite = {}, ...spec } = {}) {
  const expert = (suite.pairing ?? 'no_expert') === 'no_expert' ? undefined : {};
  const wholeSuite = { name: 'test', scenario: 'arena-short', seeds: [1], pairing: 'no_expert', expert, ...suite };
  return {
    apiVersion: API_VERSION,
    kind: 'Experiment',
    metadata: { name },
    spec: { suite: wholeSuite, roster: ['a', 'b'], ...spec },
  };
}

export function experiment({ profiles = [], ...fields } = {}) {
  const { metadata, spec } = experimentDocument(fields);
  return { name: metadata.name, spec: experimentSpecSchema.parse(spec), profiles };
}

export const planOf = (fields) => planExperiment(experiment(fields), BUILT_IN_SCENARIOS).plan;

export const numbered = (count, prefix = undefined) =>
  Array.from({ length: count }, (_, index) => (prefix ? `${prefix}${index + 1}` : index + 1));

const records = new Map();
export function recordOf(name) {
  if (!records.has(name)) records.set(name, playerRecord(profile(name)));
  return records.get(name);
}

let stored = 0;

/** A finished match as the archive gives it. Each seat is `{name, ...row}`; those left over are anchors that scored 0. */
export function storedMatch(seats, { seed = 1, digest = 'd'.repeat(64), ...more } = {}) {
  const id = (++stored).toString(16).padStart(16, '0');
  const challengers = Array.from({ length: 6 }, (_, seat) => seats[seat]?.name ?? ANCHOR);
  const blank = blankScoreboard({ id, scenario: 'arena-short', turns: 30, challengers });
  const rank = rankSeats(blank.rank.map((row, seat) => ({ ...row, ...seats[seat] })));
  const manifest = {
    format: 2,
    id,
    createdAt: new Date(Date.UTC(2027, 0, 1) + stored).toISOString(),
    interfaceVersion: 1,
    turnMode: 'live',
    meerkat: '0.1.0',
    engine: '3.0.6',
    scenario: BUILT_IN_SCENARIOS[1],
    seed,
    turns: 30,
    turnDeadlineSeconds: 1200,
    outageGraceSeconds: 3600,
    seats: challengers.map((challenger, seat) => ({
      challenger,
      ...(challenger !== ANCHOR && {
        isolation: seats[seat].isolation ?? 'process',
        players: { defuser: seats[seat].record ?? recordOf(challenger) },
      }),
    })),
    settings: {},
    experiment: 'trial',
    trial: { planned: id, attempt: 1, suite: { name: 'test', revision: 1, digest, modalities: ['text'] } },
    ...more,
  };
  return { manifest, conditions: digest, scoreboard: { ...blank, phase: 'Finished', done: true, rank } };
}

export async function storeMatch(dataDirectory, { manifest, scoreboard }) {
  const directory = MatchDirectory.of(dataDirectory, manifest.id);
  await mkdir(directory.root, { recursive: true });
  await writeFile(directory.manifestPath(), JSON.stringify(manifest));
  await writeFile(directory.scoreboardPath(), JSON.stringify(scoreboard));
}

export async function writeDocuments(folder, documents, file = 'experiment.yaml') {
  await writeFile(join(folder, file), documents.map((document) => stringify(document)).join('---\n'));
  return join(folder, file);
}
