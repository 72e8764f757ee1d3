// Models of different skill for the loopback provider, whose use grows with their empires.
import { END_TURN, saying, standIn } from '../support/providers/index.ts';

/** The turn on which each starts to play. `luna` also breaks every treaty, and once names a unit that it lacks. */
const WAKES = { sol: 1, nova: 2, luna: 4, terra: 8 };

const idsIn = (text, pattern) => [...text.matchAll(pattern)].map(([, id]) => Number(id));

function actionsOf({ model, turn, present }) {
  if (turn < WAKES[model]) return [];
  const settlers = /^(\d+)[\d ]* Settlers@.* can .*found_city/gm;
  const atPeace = model === 'luna' ? idsIn(present, /^\d\. seat(\d) .* ceasefire for/gm) : [];
  return [
    ...idsIn(present, settlers).map((unit) => ({ type: 'found_city', unit })),
    ...idsIn(present, /^(\d+)[\d ]* Explorer@/gm).map((unit) => ({ type: 'auto_explore', unit })),
    ...idsIn(present, /^\d\. seat(\d) .* OFFERS/gm).map((seat) => ({ type: 'accept_treaty', seat })),
    ...atPeace.map((seat) => ({ type: 'declare_war', seat })),
    ...(model === 'luna' && turn === 6 ? [{ type: 'Fortify', unit: 9999 }] : []),
    ...(turn === WAKES[model] ? [{ type: 'say', text: '=1+1, "hello"\nall' }] : []),
  ];
}

export function gradedModels(request) {
  const usage = { input: Math.ceil(request.sent.length / 3), cached: 4000, output: request.present.length };
  if (request.isCheck) return { ...standIn(request), usage };
  return { ...saying(request, { actions: [...actionsOf(request), END_TURN] }), usage };
}
