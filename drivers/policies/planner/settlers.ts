import type { ActionInput } from '../../../seat/actions.ts';
import type { OwnCity, OwnUnit } from '../../../seat/observation.ts';
import { chooseSite, retire, settlersInOrder } from '../scripted/settlers.ts';
import { Sites } from '../scripted/sites.ts';
import type { Situation } from '../situation.ts';

function sendOut(situation: Situation, sites: Sites, unit: OwnUnit): ActionInput[] {
  const [step] = situation.seen.standingOrders?.units.find((plan) => plan.unit === unit.id)?.steps ?? [];
  const site = chooseSite(situation, sites, unit);
  if (!site)
    return retire(situation, unit).map((action) => (action.type === 'goto' ? { ...action, do: 'join_city' } : action));
  sites.claim(site);
  const { x, y } = site;
  const isPlanned = step?.do === 'found_city' && step.x === x && step.y === y;
  return isPlanned ? [] : [{ type: 'goto', unit: unit.id, x, y, do: 'found_city' }];
}

/** Gives a site to each Settlers unit, and to each that a city will finish within so many turns. */
export function planSettlers(situation: Situation, production: ActionInput[], turns: number): ActionInput[] {
  const { seen } = situation;
  const newUnits = seen.standingOrders?.newUnits ?? [];
  const sites = new Sites(situation);
  const orders = settlersInOrder(situation).flatMap((unit) => sendOut(situation, sites, unit));

  const isDue = (city: OwnCity): boolean => {
    const order = production.find((action) => 'city' in action && action.city === city.id);
    const item = order?.type === 'set_production' ? order.item : city.producing;
    const needs = order?.type === 'buy' ? 1 : city.canBuild.find((option) => option.item === item)?.turns;
    const hasCitizen = city.size > 1 || (city.growth.turns ?? Infinity) <= turns;
    return item === 'Settlers' && (needs ?? Infinity) <= turns && hasCitizen;
  };
  const rules = seen.cities.flatMap((city): ActionInput[] => {
    const site = isDue(city) ? chooseSite(situation, sites, { x: city.x, y: city.y, type: 'Settlers' }) : undefined;
    if (site) sites.claim(site);
    const [step] = newUnits.find((rule) => rule.city === city.id)?.steps ?? [];
    if (step?.x === site?.x && step?.y === site?.y) return [];
    const steps = site ? [{ x: site.x, y: site.y, do: 'found_city' as const }] : [];
    return [{ type: 'set_new_units', city: city.id, item: 'Settlers', steps }];
  });
  return [...orders, ...rules];
}
