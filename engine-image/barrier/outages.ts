import { driverOf } from '../../match/drivers.ts';
import { type Role, SEATS } from '../../seat/seats.ts';
import type { ClockState } from './clock.ts';
import type { Game } from './game.ts';

/** The role whose reported outage keeps a seat from playing. An expert's does so only while it owes an answer. */
function roleInOutage(game: Game, seat: number): Role | undefined {
  const { outages, team } = game.account(seat);
  if (outages.has('defuser')) return 'defuser';
  const last = team.messages.at(-1);
  return outages.has('expert') && last?.role === 'defuser' && last.turn === game.turn ? 'expert' : undefined;
}

/** In an experiment, meerkat believes its own drivers for as long as they say. Any other word has the grace. */
export function outageState(game: Game): Pick<ClockState, 'inOutage' | 'mayPark' | 'graceUsed'> {
  const mayPark = (seat: number): boolean => {
    const role = roleInOutage(game, seat);
    return !!role && !!game.manifest.trial && driverOf(game.account(seat).spec, role) === 'built-in';
  };
  return {
    inOutage: SEATS.filter((seat) => roleInOutage(game, seat)),
    mayPark: SEATS.filter(mayPark),
    graceUsed: game.accounts.map(({ graceUsed }) => graceUsed),
  };
}
