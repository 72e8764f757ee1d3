import type { ActionInput } from '../../../core/seat/actions.ts';
import { END_TURN, type Policy } from '../policy.ts';

/** Settles the best known sites, guards each city and keeps researching. */
export const scripted: Policy = ({ units, cities, sites, you }) => {
  const actions: ActionInput[] = [];
  const [topic] = you.research.options;
  if (!you.research.tech && topic) actions.push({ type: 'research', tech: topic.tech });
  for (const city of cities) {
    const item = city.size > 1 ? 'Settlers' : 'Warriors';
    if (city.producing !== item && city.canBuild.some((option) => option.item === item)) {
      actions.push({ type: 'set_production', city: city.id, item });
    }
  }
  const free = [...sites];
  for (const { id: unit, type, can, activity, moves, jobs = [] } of units) {
    if (activity !== 'idle' || moves === 0) continue;
    const [job] = jobs;
    const site = type === 'Settlers' && free.shift();
    if (can.includes('found_city')) actions.push({ type: 'found_city', unit });
    else if (site) actions.push({ type: 'goto', unit, x: site.x, y: site.y });
    else if (job) actions.push({ type: 'work', unit, job });
    else if (can.includes('fortify')) actions.push({ type: 'fortify', unit });
  }
  return [...actions, END_TURN];
};
