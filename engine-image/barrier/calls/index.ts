import { describeRole } from '../../../match/access.ts';
import { type EndpointName, SEAT_ENDPOINTS } from '../../../seat/endpoints.ts';
import { cityText, mapWindowText, pathText, rulesText } from '../../../seat/text/index.ts';
import { lookUpCity, lookUpMap, lookUpPath } from '../seat/lookups.ts';
import { lookUpRules } from '../seat/rulebook.ts';
import { authorise, type SeatCall } from './call.ts';
import { readMessages, sendMessage } from './messages.ts';
import { move } from './move.ts';
import { lookUp, observe } from './observe.ts';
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
      authorise(call);
      return describeRole(game.manifest, call.claims, game.account(call.claims.seat).reported[call.claims.role]);
    });
  },
  report,
};
