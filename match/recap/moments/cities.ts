import { type Draft, eventsOf, type Story, weigh } from './story.ts';

export function foundings(story: Story): Draft[] {
  const founders = new Set<number>();
  return eventsOf(story, 'city_founded').map(({ turn, shownOn, seat, city, x, y }) => {
    const first = !founders.has(seat);
    founders.add(seat);
    const text = `${story.actors.name(seat, turn)} founded ${first ? 'its first city, ' : ''}${city}`;
    return { turn, shownOn, kind: 'city_founded', seat, text, weight: first ? 20 : 10, city, x, y };
  });
}

/** A city that changes hands is a moment for each side. */
export function captures(story: Story): Draft[] {
  return eventsOf(story, 'city_captured').flatMap((event): Draft[] => {
    const { turn, shownOn, seat, victim, city, size, x, y, destroyed, peaceful } = event;
    const [capturer, loser] = [story.actors.name(seat, turn), story.actors.name(victim, turn)];
    const verb = peaceful ? 'acquired' : 'captured';
    const text = `${capturer} ${verb} ${city} from ${loser}${destroyed ? ' and razed it' : ''}`;
    // Conquest razes only a city of size 1, which seldom decides anything.
    const weight = peaceful || destroyed ? 60 : weigh(72, size * 2, 89);
    const place = { turn, shownOn, city, x, y };
    return [
      { ...place, kind: 'city_captured', seat, victim, text, weight },
      { ...place, kind: 'city_lost', seat: victim, by: seat, text: `${loser} lost ${city} to ${capturer}`, weight: 40 },
    ];
  });
}

export function vanishings(story: Story): Draft[] {
  return eventsOf(story, 'city_vanished').map(({ turn, shownOn, seat, city, x, y }) => {
    const text = `${story.actors.name(seat, turn)} lost ${city}, which starved or was disbanded`;
    return { turn, shownOn, kind: 'city_lost', seat, text, weight: 35, city, x, y };
  });
}
