// How a bundle of format 1 was planned and rated. Never edit this file: such bundles must verify for ever.
import type { SeatSpec } from '../../match/spec.ts';
import { ANCHOR, isAnchor } from '../../seat/seats.ts';
import type { StoredMatch } from '../archive.ts';
import { linkedGroups } from '../linked.ts';
import { resultsOf, voidsOf } from '../outcome.ts';
import { deal } from '../planning/deal.ts';
import { pairingsOf } from '../planning/pairings.ts';
import { type EarlierMatch, teamsOf } from '../planning/plan.ts';
import { digestOf } from '../planning/suite.ts';
import { appearancesIn, tally } from '../ratings/entries.ts';
import { confidenceOf } from '../ratings/estimates.ts';
import { type Field, RatedGroup } from '../ratings/group.ts';
import type { Bundle } from './format.ts';

const idOf = ({ challenger, players }: SeatSpec): string =>
  isAnchor(challenger)
    ? ANCHOR
    : [players?.defuser?.fingerprint, players?.expert?.fingerprint].filter(Boolean).join('+');

export function planOfFormat1({ suite, suiteDigest, ...players }: Bundle): EarlierMatch[] {
  const pairings = pairingsOf(suite.pairing, players);
  return deal(pairings.length, suite.seeds.length).flatMap((seatings, world) =>
    seatings.map((seats) => {
      const teams = teamsOf(pairings, seats);
      return { key: digestOf([suiteDigest, world, teams]).slice(0, 16), seed: suite.seeds[world] ?? 0, teams };
    }),
  );
}

/** `matches` are in order of id. */
export function boardOfFormat1(matches: readonly StoredMatch[]): object {
  const results = resultsOf(matches);
  const voids = voidsOf(matches);
  const fields = results.map((result) => appearancesIn(result, idOf));
  const appearances = Map.groupBy(fields.flat(), ({ entry }) => entry);
  const reference = appearances.has(ANCHOR) ? [ANCHOR] : [];
  const rate = (some: Field[]): RatedGroup =>
    new RatedGroup(
      some.filter(({ length }) => length > 1),
      reference,
    );
  const headline = rate(fields);
  const finishers = rate(fields.map((field) => field.filter(({ row }) => !row.dnf)));
  const outages = voids.flatMap(({ manifest, scoreboard }) =>
    manifest.seats.filter((_, at) => scoreboard?.rank.some((row) => row.seat === at && row.dnfCause === 'outage')),
  );
  const winnersOf = (id: string): number =>
    fields.flat().filter(({ match, row }) => match === id && row.rank === 1).length;
  const names = [...appearances.values()].map(([first]) => first?.seat.challenger);

  const ordered = headline.ids.map((id) => ({ id, ...headline.strength(id) })).sort((a, b) => b.rating - a.rating);
  const entries = ordered.map(({ id, ...strength }, place) => {
    const own = appearances.get(id) ?? [];
    const { challenger = '', players = {} } = own[0]?.seat ?? {};
    const next = ordered[place + 1];
    const isShared = id !== ANCHOR && names.filter((name) => name === challenger).length > 1;
    return {
      id,
      label: isShared ? `${challenger} (${id.replace(/(\w{8})\w+/g, '$1')})` : challenger,
      players,
      ...strength,
      beatsNext: next ? 1 / (1 + Math.exp(next.rating - strength.rating)) : null,
      strongerThanNext: next ? confidenceOf(headline.ratingGap(id, next.id)) : null,
      withoutDnf: finishers.has(id) ? finishers.strength(id) : null,
      ...tally(own, winnersOf),
      outages: outages.filter((seat) => idOf(seat) === id).length,
      results: own.map(({ match, row }) => ({ match, seat: row.seat, rank: row.rank })),
    };
  });

  const seeds = new Set(results.map(({ manifest }) => manifest.seed)).size;
  const thin = entries.filter(({ interval }) => !interval).length;
  const interfaces = [...new Set(results.map(({ manifest }) => manifest.interfaceVersion))].sort();
  const notes = [
    seeds < 5 && `Too few seeds for an interval: these matches use ${seeds}, and it takes 5. The order may be chance.`,
    seeds >= 5 && thin > 0 && `Too few seeds for an interval for ${thin} of the entries: each must be compared on 5.`,
    linkedGroups(fields.map((field) => field.map(({ entry }) => entry))).length > 1 &&
      'Some entries have never met, even through others, so their ratings do not compare. Play them in one experiment.',
    interfaces.length > 1 &&
      `meerkat was upgraded between these matches, so their seats were told different things (interface versions ${interfaces.join(' and ')}).`,
  ];
  return {
    suite: results.reduce((a, b) => (b.manifest.createdAt > a.manifest.createdAt ? b : a)).manifest.trial.suite,
    experiments: [...new Set(results.map(({ manifest }) => manifest.experiment))].sort(),
    matches: results.length,
    voided: voids.length,
    seeds,
    reference: reference[0] ?? 'mean',
    notes: notes.filter(Boolean),
    entries,
  };
}
