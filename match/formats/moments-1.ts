import type { Moment } from '../recap/format.ts';
import { captures, foundings, vanishings } from '../recap/moments/cities.ts';
import { momentsOf, speeches } from '../recap/moments/index.ts';
import { type LeadRule, leadChanges, swings, victories } from '../recap/moments/scores.ts';
import type { Story } from '../recap/moments/story.ts';
import { attacks, eliminations, losses, names, type WarOpening, wars } from '../recap/moments/warfare.ts';

// How recaps of format 1 told a match. They are verified by these rules, mistakes included, and never shown by them.

/** It named the higher seat as the victim, whoever had broken the treaty. */
const warOpening: WarOpening = (story, { turn, from, seats }) => {
  const [seat, victim] = seats;
  const what = from === 'no_contact' ? 'met, with no treaty between them' : `went from ${from} to war`;
  return { seat, victim, text: `${names(story, seats, turn)} ${what}` };
};

/** Only a sole leader took the lead. */
const takesLead: LeadRule = (first, holders) => first.length === 1 && first[0] !== holders[0];

export function momentsOfFormat1(story: Story): Moment[] {
  // It credited a seat's challenger with all that the engine did there.
  const { cast } = story;
  const actors = { name: cast.name.bind(cast), actor: cast.challenger.bind(cast) };
  return momentsOf({ ...story, actors }, [
    speeches,
    foundings,
    (told) => wars(told, warOpening),
    attacks,
    losses,
    captures,
    vanishings,
    eliminations,
    swings,
    (told) => leadChanges(told, takesLead),
    victories,
  ]);
}
