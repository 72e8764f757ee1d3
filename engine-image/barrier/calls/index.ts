import { describeRole, type EndpointName } from '../../../core/seat/access.ts';
import { SEAT_ENDPOINTS } from '../../../core/seat/endpoints.ts';
import { cityText, mapWindowText, pathText, rulesText } from '../../../core/seat/text/index.ts';
import { lookUpCity, lookUpMap, lookUpPath } from '../seat/lookups.ts';
import { lookUpRules } from '../seat/rulebook.ts';

import { admit, type SeatCall } from './call.ts';
import { lookUp, observe } from './looks.ts';
import { readMessages, sendMessage } from './messages.ts';
import { move } from './move.ts';
import { report } from './report.ts';

export const SEAT_CALLS: Record<EndpointName, (call: SeatCall) => Promise<void>> = {
  observe,
  move,
  map: lookUp(SEAT_ENDPOINTS.map.query, lookUpMap, mapWindowText),
  city: lookUp(SEAT_ENDPOINTS.city.query, lookUpCity, cityText),
  path: lookUp(SEAT_ENDPOINTS.path.query, lookUpPath, pathText),
  rules: lookUp(SEAT_ENDPOINTS.rules.query, ({ world }, query) => lookUpRules(world.rules, query), rulesText),
  readMessages,
  sendMessage,
  async role(call) {
    const { game } = call.run;
    call.ctx.body = await call.run.read(() => {
      admit(call);
      return describeRole(game.manifest, call.claims, game.book(call.claims.seat).reported[call.claims.role]);
    });
  },
  report,
};
