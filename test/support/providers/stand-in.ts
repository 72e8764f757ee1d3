// What the loopback providers say in place of a model.

export const END_TURN = { type: 'end_turn' };

/** One answer, as tool calls or as JSON text, whichever the request asks for. */
export function saying(request, { message, actions, lookups = [] }) {
  if (request.tools[0] === 'json') return { calls: [{ name: 'json', input: { message, actions, lookups } }] };
  if (request.tools.length === 0) {
    const json = JSON.stringify({ message, actions, lookups });
    return { text: request.system.includes('<answer>') ? `<answer>${json}</answer>` : json };
  }
  const calls = [
    ...(message ? [{ name: 'send_message', input: { text: message } }] : []),
    ...(actions ? [{ name: 'move', input: { actions } }] : []),
    ...lookups.map(({ type, ...input }) => ({ name: type, input })),
  ];
  return { calls };
}

function foundCities(observation) {
  const settlers = [...observation.matchAll(/^(\d+)[\d ]* Settlers@.* can .*found_city/gm)];
  return settlers.map(([, unit]) => ({ type: 'found_city', unit: Number(unit) }));
}

/** Plays either role from the prompt alone: consults its expert or looks something up, then founds what it can. */
export function standIn(request) {
  if (request.role === 'expert') return saying(request, { message: 'Found a city where you stand.' });
  if (request.step === 0) {
    const hasExpert = request.system.includes('You are the defuser of a team');
    const id = Number(/look up your city (\d+)/.exec(request.present)?.[1]);
    return saying(
      request,
      hasExpert ? { message: 'What now?' } : { lookups: [id ? { type: 'city', id } : { type: 'observe' }] },
    );
  }
  return saying(request, { actions: [...foundCities(request.present), END_TURN] });
}

/** Every way in which a call can go wrong. */
export const FAULTS = {
  rateLimit: { fail: 'rateLimit', retryAfter: 1 },
  serverError: { fail: 'serverError' },
  reset: { fail: 'reset' },
  hang: { fail: 'hang' },
  cut: { fail: 'cut', text: 'A thought that the network cuts short.' },
  errorEvent: { fail: 'errorEvent', text: 'A thought that the provider cuts short.' },
  contextOverflow: { fail: 'contextOverflow' },
  truncation: { text: '{"actions":[{"type":"forfeit"}]} but on second thoughts', stop: 'truncation' },
  refusal: { stop: 'refusal' },
  malformed: { text: '{"actions":[{"type":"end_turn"' },
};

/** The stand-in, but that each model meets the named faults, one on the first call of each turn. */
export function faultyStandIn(faults) {
  const seen = new Set();
  return (request) => {
    const fault = FAULTS[faults[request.turn - 1]];
    const occasion = `${request.model} ${request.turn}`;
    if (!fault || seen.has(occasion)) return standIn(request);
    seen.add(occasion);
    return fault;
  };
}
