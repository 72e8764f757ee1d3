interface Rankable {
  seat: number;
  score: number;
  alive: boolean;
  elimTurn?: number | undefined;
  dnf: boolean;
}

/** Negative when `a` did better: survivors by score, then casualties by how long they lasted. */
function compareResults(a: Rankable, b: Rankable): number {
  if (a.alive !== b.alive) return a.alive ? -1 : 1;
  return a.alive ? b.score - a.score : (b.elimTurn ?? 0) - (a.elimTurn ?? 0);
}

/** Best first. Seats that tie share a rank; DNF seats come last, with rank 0. */
export function rankSeats<Seat extends Rankable>(seats: readonly Seat[]): ({ rank: number } & Seat)[] {
  const finishers = seats.filter((seat) => !seat.dnf);
  const rankOf = (seat: Seat): number =>
    seat.dnf ? 0 : 1 + finishers.filter((other) => compareResults(other, seat) < 0).length;
  return seats
    .map((seat) => Object.assign({ rank: 0 }, seat, { rank: rankOf(seat) }))
    .sort((a, b) => Number(a.dnf) - Number(b.dnf) || a.rank - b.rank || a.seat - b.seat);
}
