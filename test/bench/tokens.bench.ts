// The size of what a model reads, with the scripted baseline's empires.

import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { playWithPolicy } from '../../drivers/drive.ts';
import { SeatClient } from '../../seat/client.ts';
import { agentManual } from '../../seat/manual/index.ts';
import { SEATS } from '../../seat/seats.ts';
import { observationText } from '../../seat/text/index.ts';
import { ARENA, startMatch } from '../support/barrier.ts';
import { median } from './measure.ts';

const TARGETS = { 30: 1200, 120: 2500 };

/** What each of six scripted seats sees as each measured turn opens, before it has given any order. */
async function openingObservations(seed) {
  await using match = await startMatch({ scenario: ARENA, seed });
  const openings = new Map();
  class Watched extends SeatClient {
    async observe(query) {
      const seen = await super.observe(query);
      const key = `${seen.turn} ${seen.seat}`;
      if (seen.turnOpen && seen.turn in TARGETS && !openings.has(key)) openings.set(key, seen);
      return seen;
    }
  }
  await Promise.all(
    SEATS.map((seat) => playWithPolicy(new Watched({ url: match.url, token: match.tokens[seat] }), 'scripted')),
  );
  return [...openings.values()];
}

export default async function measure() {
  const observations = [...(await openingObservations(1)), ...(await openingObservations(2))];
  const figures = Object.entries(TARGETS).flatMap(([turn, atMost]) => {
    const seen = observations.filter((observation) => observation.turn === Number(turn));
    const tokens = (write) => seen.map((observation) => countTokens(write(observation)));
    const figure = (name, value, unit = 'tokens') => ({ name: `turn ${turn}: ${name}`, value, unit });
    return [
      { ...figure('text, median', median(tokens(observationText))), target: { atMost } },
      figure('text, largest', Math.max(...tokens(observationText))),
      figure('full text, median', median(tokens((each) => observationText(each, { detail: 'full' })))),
      figure('JSON, median', median(tokens(JSON.stringify))),
      figure('cities, median', median(seen.map(({ cities }) => cities.length)), ''),
      figure('units, median', median(seen.map(({ units }) => units.length)), ''),
    ];
  });
  return [{ name: 'manual', value: countTokens(agentManual()), unit: 'tokens', target: { atMost: 4499 } }, ...figures];
}
