// Models of different skill for the loopback provider, whose use grows with their empires.
import { END_TURN, saying, standIn } from '../support/providers/index.ts';

/** The turn on which each starts to play. `luna` also makes treaties only to break them. */
const WAKES = { sol: 1, nova: 2, luna: 4, terra: 8 };
const SEATS = [0, 1, 2, 3, 4, 5];

const unitsIn = (text, pattern) => [...text.matchAll(pattern)].map(([, unit]) => Number(unit));

function actionsOf({ model, turn, present }) {
  if (turn < WAKES[model]) return [];
  const settlers = /^(\d+)[\d ]* Settlers@.* can .*found_city/gm;
  const rivals = SEATS.filter((seat) => present.includes(`Agent${seat}`));
  const diplomacy = (seat) =>
    model === 'luna' && turn % 4 === 0
      ? [{ type: 'declare_war', seat }]
      : [
          { type: 'accept_treaty', seat },
          { type: 'propose_treaty', seat, clauses: [{ type: 'ceasefire' }] },
        ];
  return [
    ...unitsIn(present, settlers).map((unit) => ({ type: 'found_city', unit })),
    ...unitsIn(present, /^(\d+)[\d ]* Explorer@/gm).map((unit) => ({ type: 'auto_explore', unit })),
    ...(turn % 2 === 0 ? rivals.flatMap(diplomacy) : []),
    ...(turn === WAKES[model] ? [{ type: 'say', text: '=1+1, "hello"\nall' }] : []),
  ];
}

export function gradedModels(request) {
  const usage = { input: Math.ceil(request.sent.length / 3), cached: 4000, output: request.present.length };
  if (request.isCheck) return { ...standIn(request), usage };
  return { ...saying(request, { actions: [...actionsOf(request), END_TURN] }), usage };
}
