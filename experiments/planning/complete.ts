// Plans the rest of a seed on which some matches have been played, whatever has happened to the roster since.
import { SEAT_COUNT, SEATS } from '../../seat/seats.ts';
import { linkedGroups } from '../linked.ts';
import { deal, type SeatPlan } from './deal.ts';

/**
 * Seats a team in one of the matches, none of which may have it twice. This is König's edge colouring: if the seat is
 * taken wherever the team is free, two matches swap a chain of seats to make room.
 */
function seatTeam(matches: SeatPlan[], team: number, seat: number): void {
  const lacksTeam = matches.find((seats) => !seats.includes(team)) ?? [];
  const hasRoom = matches.find((seats) => seats[seat] === null) ?? [];
  const chain: number[] = [];
  for (let next = seat; next >= 0;) {
    chain.push(next);
    const displaced = lacksTeam[next] ?? null;
    next = displaced === null ? -1 : hasRoom.indexOf(displaced);
  }
  for (const at of chain) [lacksTeam[at], hasRoom[at]] = [hasRoom[at] ?? null, lacksTeam[at] ?? null];
  lacksTeam[seat] = team;
}

/** The starts that a team must still play to have had each equally often, and at least once. */
function startsOwed(team: number, played: readonly SeatPlan[]): number[] {
  const counts = SEATS.map((seat) => played.filter((seats) => seats[seat] === team).length);
  const target = Math.max(1, ...counts);
  return SEATS.flatMap((seat) => new Array<number>(target - (counts[seat] ?? 0)).fill(seat));
}

/**
 * The fewest matches after which each of `teams` has had every start equally often, and newcomers have met the field.
 * Spare seats go to the first of the teams that owe nothing, for a whole round of starts, and then to anchors.
 */
export function completeSeed(teams: readonly number[], played: readonly SeatPlan[]): SeatPlan[] {
  const owed = new Map(teams.map((team) => [team, startsOwed(team, played)]));
  const { owing = [], settled = [] } = Object.groupBy(teams, (team) => (owed.get(team)?.length ? 'owing' : 'settled'));
  if (owing.length === 0) return [];

  const groups = linkedGroups(played.map((seats) => seats.filter((team) => team !== null)));
  const met = new Set(groups.filter((group) => group.some((team) => owing.includes(team))).flat());
  const links = settled.length > 0 && !settled.some((team) => met.has(team)) ? 1 : 0;
  const starts = [...owed.values()];
  const busiest = Math.max(...SEATS.map((seat) => starts.flat().filter((one) => one === seat).length));
  const count = Math.max(busiest + links, links * SEAT_COUNT, ...starts.map(({ length }) => length));
  const rivals = count < SEAT_COUNT ? [] : settled.slice(0, count - busiest);

  if (met.size === 0) {
    const ring = [...owing, ...rivals];
    return (deal(ring.length, 1)[0] ?? []).map((seats) => seats.map((at) => (at === null ? at : (ring[at] ?? null))));
  }
  const matches = Array.from({ length: count }, (): SeatPlan => SEATS.map(() => null));
  for (const team of rivals) owed.set(team, [...SEATS]);
  for (const [team, seats] of owed) for (const seat of seats) seatTeam(matches, team, seat);
  return matches;
}
