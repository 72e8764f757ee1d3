import type { ActionInput } from '../../../seat/actions.ts';
import type { Situation } from '../situation.ts';

const TRUCES = ['ceasefire', 'peace'];

/** Takes any truce or gift that is offered, and pays for none. */
export function negotiate({ seen }: Situation): ActionInput[] {
  return seen.rivals.flatMap(({ seat, offer }): ActionInput[] => {
    if (!offer?.theyAccepted || offer.youAccepted || offer.clauses.length === 0) return [];
    const free = offer.clauses.every(
      ({ type, from }) => TRUCES.includes(type) || (from === 'them' && type !== 'alliance'),
    );
    return [{ type: free ? 'accept_treaty' : 'reject_treaty', seat }];
  });
}
